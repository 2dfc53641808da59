// Operations on a stream, which a target without devices runs on the host. The operands make
// model 1 follow NCCL's rules.
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = arith.constant 1 : i64
  spmd.init()
  spmd.init() {usedModel = 1 : i32}
  %world = spmd.commWorld() {usedModel = 1 : i32}
  %rank = spmd.getRankInComm(%world) {usedModel = 1 : i32}
  %device = spmd.getDeviceInComm(%world) {usedModel = 1 : i32}
  %int = spmd.constDatatype() {typeAttr = i32, usedModel = 1 : i32}
  %add = spmd.constReduceOp() {stringAttr = "SUM", usedModel = 1 : i32}
  %handle = memref.alloca() : memref<1xi8>
  %stream = spmd.castStream(%handle) {usedModel = 1 : i32}

  %mine = memref.alloca() : memref<i32>
  %sum = memref.alloca() : memref<i32>
  %shared = memref.alloca() : memref<i32>
  %passed = memref.alloca() : memref<i32>
  memref.store %device, %mine[] : memref<i32>
  spmd.allreduce(%world, %mine, %sum, %count, %int, %add, %stream) {usedModel = 1 : i32}
  %sharing = spmd.bcast(%world, %mine, %shared, %count, %int, %one, %stream)
      {isBlocking = false, usedModel = 1 : i32}
  spmd.wait(%sharing) {usedModel = 1 : i32}

  %is_second = arith.cmpi eq, %rank, %one : i32
  scf.if %is_second {
    spmd.send(%world, %sum, %count, %int, %zero, %zero, %stream) {usedModel = 1 : i32}
  }
  %is_first = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_first {
    spmd.recv(%world, %passed, %count, %int, %one, %zero, %stream) {usedModel = 1 : i32}
    %total = memref.load %sum[] : memref<i32>
    printf.print_format "the devices add up to {}\n", %total : i32
    // PRINTS: the devices add up to 6
    %second = memref.load %shared[] : memref<i32>
    %agreed = memref.load %passed[] : memref<i32>
    printf.print_format "device {} also has {}\n", %second : i32, %agreed : i32
    // PRINTS: device 1 also has 6
  }
  spmd.finalize() {usedModel = 1 : i32}
  spmd.finalize()
  return
}
