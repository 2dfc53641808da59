// Under NCCL's rules a blocking collective matches a non-blocking one, whatever the target.
module attributes {spmd.models = ["nccl"]} {
  func.func @main() -> i32 {
    %zero = arith.constant 0 : i32
    spmd.init()
    %world = spmd.commWorld()
    %rank = spmd.getRankInComm(%world)
    %size = spmd.getSizeOfComm(%world)
    %add = spmd.constReduceOp() {stringAttr = "SUM"}
    %value = memref.alloca() : memref<i32>
    memref.store %rank, %value[] : memref<i32>
    %is_first = arith.cmpi eq, %rank, %zero : i32
    scf.if %is_first {
      spmd.allreduce(%world, %value, %value, %add)
      %sum = memref.load %value[] : memref<i32>
      printf.print_format "{} ranks add up to {}\n", %size : i32, %sum : i32
      // PRINTS: 4 ranks add up to 6
    } else {
      %req = spmd.allreduce(%world, %value, %value, %add) {isBlocking = false}
      spmd.wait(%req)
    }
    spmd.finalize()
    return %zero : i32
  }
}
