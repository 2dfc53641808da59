// Tasks on a target without them.
// target: mpi
func.func @f(%a: !task.vector<f64>) {
  // refused: 'task.wait' needs --target=starpu
  task.wait(%a)
  return
}
// -----
// Tasks beside another library than MPI.
// target: starpu,shmem
func.func @f(%a: !task.vector<f64>) {
  spmd.init() {usedModel = 1 : i32}
  // refused: 'task.wait' cannot be compiled for a hybrid with shmem or nccl
  task.wait(%a)
  return
}
// -----
// Task operations on several threads.
// target: starpu
func.func @f(%a: !task.vector<f64>, %n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // refused: 'task.wait' cannot be compiled in a parallel loop
    task.wait(%a)
  }
  return
}
// -----
// A hybrid with an unknown part.
// target: mpi,nvshmem
// because: 'nvshmem'
func.func @main() {
  return
}
// -----
// Every unknown operation is reported, and what uses its result is not.
func.func @main() {
  // refused: the operation 'other.make' cannot be compiled
  %x = "other.make"() : () -> i32
  %y = arith.addi %x, %x : i32
  printf.print_format "{}", %y : i32
  // refused: the operation 'other.act' cannot be compiled
  "other.act"() : () -> ()
  return
}
// -----
// Types that C lacks.
// refused: the type 'f16' cannot be compiled
func.func @half(%x: f16) {
  return
}
func.func @wide(%x: i64) -> i64 {
  // refused: the type 'i128' cannot be compiled
  %wide = arith.extsi %x : i64 to i128
  %back = arith.trunci %wide : i128 to i64
  return %back : i64
}
// refused: the type 'memref<*xf32>' cannot be compiled
func.func @unranked(%x: memref<*xf32>) {
  return
}
// -----
// A memref that comes from a bare pointer has no size and no dynamic stride.
func.func @lost(%table: memref<?xmemref<?xi32>>, %pointer: !llvm.ptr, %comm: !spmd.comm) -> index {
  %c0 = arith.constant 0 : index
  %root = arith.constant 0 : i32
  %row = memref.load %table[%c0] : memref<?xmemref<?xi32>>
  // refused: 'memref.dim' needs the size
  %size = memref.dim %row, %c0 : memref<?xi32>
  // refused: 'spmd.bcast' needs the size
  spmd.bcast(%comm, %row, %row, %root)
  // refused: cannot give the strides of 'memref<?x?xi32>'
  %grid = "polygeist.pointer2memref"(%pointer) : (!llvm.ptr) -> memref<?x?xi32>
  memref.store %root, %grid[%c0, %c0] : memref<?x?xi32>
  return %size : index
}
// -----
// What external C code could not be given.
// refused: the name of an external symbol
func.func private @"a\22); int b; //"()
// refused: more than one result
func.func private @pair() -> (i32, i32)
func.func private @takes(memref<?xf32>)
func.func @user() -> ((memref<?xf32>) -> ()) {
  func.call @"a\22); int b; //"() : () -> ()
  %both:2 = func.call @pair() : () -> (i32, i32)
  // refused: whose sizes a bare pointer would lose
  %function = func.constant @takes : (memref<?xf32>) -> ()
  return %function : (memref<?xf32>) -> ()
}
// -----
// An entry that C cannot call.
// refused: @main must take no arguments or argc and argv
func.func @main(%x: f64) {
  return
}
// -----
// Communication that MPI cannot do.
func.func @wrong(%comm: !spmd.comm, %data: memref<4xf32>, %peer: i32, %stream: !spmd.stream,
                 %requests: memref<2x!spmd.req, strided<[2]>>, %statuses: memref<2x!spmd.status>) {
  %and = spmd.constReduceOp() {stringAttr = "BAND"}
  // refused: the operator BAND needs integers
  spmd.allreduce(%comm, %data, %data, %and)
  // refused: the request must be waited for
  %request = spmd.send(%comm, %data, %peer, %peer, %stream) {isBlocking = false}
  // refused: must have no gaps
  spmd.waitAll(%peer, %requests, %statuses)
  return
}
