// NCCL has no one-sided access.
// target: nccl
func.func @remote(%comm: !spmd.comm, %a: memref<2xi64, #spmd.pgas>, %i: index, %pe: i32) {
  // refused: the nccl target cannot run 'spmd.put': it has no one-sided access
  spmd.put(%a, %a, %pe)
  // refused: the nccl target cannot run 'spmd.load'
  %x = spmd.load %a[%i] on %pe : memref<2xi64, #spmd.pgas>
  spmd.quiet(%comm)
  return
}
// -----
// Memory of either library of a hybrid.
// target: mpi,shmem
func.func @either(%is_first: i1, %bytes: i64, %pe: i32) {
  %first = spmd.commWorld()
  %second = spmd.commWorld() {usedModel = 1 : i32}
  %a = spmd.malloc(%first, %bytes) : memref<2xi64, #spmd.pgas>
  %b = spmd.malloc(%second, %bytes) : memref<2xi64, #spmd.pgas>
  %chosen = arith.select %is_first, %a, %b : memref<2xi64, #spmd.pgas>
  // refused: its memory may be that of several libraries
  spmd.put(%chosen, %a, %pe)
  spmd.put(%chosen, %a, %pe) {usedModel = 1 : i32}
  return
}
// -----
// Each library of a hybrid serves its own memory, which outlasts finalize.
// target: mpi,shmem
// processes: 2
// prints: 0 has 1 and 1
// prints: 1 has 0 and 0
func.func @main() {
  %c1 = arith.constant 1 : index
  %c16_i64 = arith.constant 16 : i64
  %c1_i32 = arith.constant 1 : i32
  spmd.init()
  %world = spmd.commWorld()
  spmd.init() {usedModel = 1 : i32}
  %second = spmd.commWorld() {usedModel = 1 : i32}
  %rank = spmd.getRankInComm(%world)
  %other = arith.xori %rank, %c1_i32 : i32
  %mine = arith.extsi %rank : i32 to i64
  %a = spmd.malloc(%world, %c16_i64) : memref<2xi64, #spmd.pgas>
  %b = spmd.malloc(%second, %c16_i64) : memref<2xi64, #spmd.pgas>
  spmd.store %mine, %a[%c1] on %other : memref<2xi64, #spmd.pgas>
  spmd.store %mine, %b[%c1] on %other : memref<2xi64, #spmd.pgas>
  spmd.quiet(%world)
  spmd.barrier(%second)
  spmd.finalize()
  spmd.finalize() {usedModel = 1 : i32}
  %x = memref.load %a[%c1] : memref<2xi64, #spmd.pgas>
  %y = memref.load %b[%c1] : memref<2xi64, #spmd.pgas>
  printf.print_format "{} has {} and {}\n", %rank : i32, %x : i64, %y : i64
  return
}
// -----
// A write arrives though its process then blocks, and the memory outlasts finalize.
// processes: 2
// prints: 7
// prints: 7
memref.global "private" @flag : memref<2xi64, #spmd.pgas> = dense<0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %c16_i64 = arith.constant 16 : i64
  %c1_i32 = arith.constant 1 : i32
  %c1_i64 = arith.constant 1 : i64
  %c7_i64 = arith.constant 7 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %flag = memref.get_global @flag : memref<2xi64, #spmd.pgas>
  %a = spmd.malloc(%world, %c16_i64) : memref<2xi64, #spmd.pgas>
  %is_first = arith.cmpi eq, %rank, %c0_i32 : i32
  scf.if %is_first {
    spmd.store %c1_i64, %flag[%c0] on %c1_i32 : memref<2xi64, #spmd.pgas>
  } else {
    spmd.waitUntil(%flag, %c1_i64) {stringAttr = "EQ"}
  }
  spmd.barrier(%world)
  %other = arith.xori %rank, %c1_i32 : i32
  spmd.store %c7_i64, %a[%c0] on %other : memref<2xi64, #spmd.pgas>
  spmd.finalize()
  %x = memref.load %a[%c0] : memref<2xi64, #spmd.pgas>
  printf.print_format "{}\n", %x : i64
  return
}
// -----
// A target that is no rank.
// stops: is no rank of its memory's communicator
func.func @main() {
  %c0 = arith.constant 0 : index
  %c16_i64 = arith.constant 16 : i64
  %c1_i32 = arith.constant 1 : i32
  %c1_i64 = arith.constant 1 : i64
  spmd.init()
  %world = spmd.commWorld()
  %a = spmd.malloc(%world, %c16_i64) : memref<2xi64, #spmd.pgas>
  spmd.store %c1_i64, %a[%c0] on %c1_i32 : memref<2xi64, #spmd.pgas>
  spmd.finalize()
  return
}
// -----
// Private memory.
// stops: names memory that is not symmetric
func.func @main() {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  spmd.init()
  %world = spmd.commWorld()
  %local = llvm.alloca %c2_i64 x i64 : (i64) -> !llvm.ptr
  %a = "polygeist.pointer2memref"(%local) : (!llvm.ptr) -> memref<2xi64, #spmd.pgas>
  spmd.store %c1_i64, %a[%c0] on %c0_i32 : memref<2xi64, #spmd.pgas>
  spmd.finalize()
  return
}
// -----
// A put that is longer than its allocation.
// stops: goes beyond its symmetric memory
func.func @main() {
  %c0_i32 = arith.constant 0 : i32
  %c8_i64 = arith.constant 8 : i64
  spmd.init()
  %world = spmd.commWorld()
  %a = spmd.malloc(%world, %c8_i64) : memref<2xi64, #spmd.pgas>
  %mine = memref.alloca() : memref<2xi64>
  spmd.put(%a, %mine, %c0_i32)
  spmd.finalize()
  return
}
// -----
// Views of different shapes.
// stops: have different shapes
func.func @main() {
  %c0_i32 = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c16_i64 = arith.constant 16 : i64
  spmd.init()
  %world = spmd.commWorld()
  %a = spmd.malloc(%world, %c16_i64) : memref<2xi64, #spmd.pgas>
  %mine = memref.alloc(%c1) : memref<?xi64>
  spmd.get(%mine, %a, %c0_i32)
  spmd.finalize()
  return
}
// -----
// A program without accesses allocates no window.
// lacks: MPI_Win
func.func @main() {
  %c16_i64 = arith.constant 16 : i64
  spmd.init()
  %world = spmd.commWorld()
  %a = spmd.malloc(%world, %c16_i64) : memref<2xi64, #spmd.pgas>
  spmd.quiet(%world)
  spmd.free(%world, %a)
  spmd.finalize()
  return
}
// -----
// Elements of types that no library has.
// processes: 2
// prints: 0 1 7 1
// prints: 0 1 7 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %bytes = arith.constant 8 : i64
  %one = arith.constant 1 : i32
  %true = arith.constant true
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %other = arith.xori %rank, %one : i32
  %bits = spmd.malloc(%world, %bytes) : memref<8xi1, #spmd.pgas>
  %sizes = spmd.malloc(%world, %bytes) : memref<index, #spmd.pgas>
  %pointers = spmd.malloc(%world, %bytes) : memref<1x!llvm.ptr, #spmd.pgas>
  %null = llvm.mlir.zero : !llvm.ptr
  spmd.store %true, %bits[%c0] on %other : memref<8xi1, #spmd.pgas>
  spmd.store %null, %pointers[%c0] on %other : memref<1x!llvm.ptr, #spmd.pgas>
  spmd.atomic(%sizes, %other, %c7) {stringAttr = "SWAP"}
  spmd.quiet(%world)
  spmd.barrier(%world)
  spmd.waitUntil(%bits, %true) {stringAttr = "EQ"}
  spmd.barrier(%world)
  %old = spmd.atomic(%bits, %other, %true) {stringAttr = "ADD"}
  %new = spmd.load %bits[%c0] on %other : memref<8xi1, #spmd.pgas>
  %size = spmd.load %sizes[] on %other : memref<index, #spmd.pgas>
  %pointer = spmd.load %pointers[%c0] on %other : memref<1x!llvm.ptr, #spmd.pgas>
  %is_null = llvm.icmp "eq" %pointer, %null : !llvm.ptr
  %a = arith.extui %new : i1 to i32
  %b = arith.extui %old : i1 to i32
  %c = arith.extui %is_null : i1 to i32
  printf.print_format "{} {} {} {}\n", %a : i32, %b : i32, %size : index, %c : i32
  spmd.finalize()
  return
}
