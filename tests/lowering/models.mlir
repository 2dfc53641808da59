// An operation in the short form follows its handles, through a call, a loop and memory.
// target: mpi,shmem
// has: spmd_shmem_barrier(comm
// has: spmd_shmem_wait_all(
// has: spmd_mpi_barrier(first
// prints: 0 is through
// prints: 1 is through
// processes: 2
func.func private @meet(%comm: !spmd.comm, %requests: memref<1x!spmd.req>) {
  %c0 = arith.constant 0 : index
  %request = spmd.barrier(%comm) {isBlocking = false}
  memref.store %request, %requests[%c0] : memref<1x!spmd.req>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  spmd.init()
  spmd.init() {usedModel = 1 : i32}
  %first = spmd.commWorld()
  %second = spmd.commWorld() {usedModel = 1 : i32}
  %copy = scf.for %i = %c0 to %c1 step %c1 iter_args(%old = %second) -> (!spmd.comm) {
    %new = spmd.commDup(%old)
    scf.yield %new : !spmd.comm
  }
  %requests = memref.alloca() : memref<1x!spmd.req>
  %statuses = memref.alloca() : memref<1x!spmd.status>
  func.call @meet(%copy, %requests) : (!spmd.comm, memref<1x!spmd.req>) -> ()
  spmd.waitAll(%one, %requests, %statuses)
  spmd.barrier(%first)
  %rank = spmd.getRankInComm(%copy)
  printf.print_format "{} is through\n", %rank : i32
  spmd.commDestroy(%copy)
  spmd.finalize() {usedModel = 1 : i32}
  spmd.finalize()
  return
}
// -----
// One operation cannot serve two libraries.
// target: mpi,shmem
func.func private @meet(%comm: !spmd.comm) {
  // refused: it may be given a handle of mpi or of shmem
  spmd.barrier(%comm)
  return
}
func.func @main() {
  %first = spmd.commWorld()
  %second = spmd.commWorld() {usedModel = 1 : i32}
  func.call @meet(%first) : (!spmd.comm) -> ()
  func.call @meet(%second) : (!spmd.comm) -> ()
  // The handles' other uses are not in doubt.
  %copy = spmd.commDup(%second)
  %request = spmd.barrier(%copy) {isBlocking = false}
  spmd.wait(%request)
  spmd.barrier(%first)
  return
}
// -----
// It can serve two models of one library.
// target: mpi,mpi
// has: spmd_mpi_barrier(comm
func.func private @meet(%comm: !spmd.comm) {
  spmd.barrier(%comm)
  return
}
func.func @main() {
  %first = spmd.commWorld()
  %second = spmd.commWorld() {usedModel = 1 : i32}
  func.call @meet(%first) : (!spmd.comm) -> ()
  func.call @meet(%second) : (!spmd.comm) -> ()
  return
}
// -----
// A list that is too short.
// target: mpi,shmem
func.func @main() {
  // refused: --target names no library for its model, 2
  spmd.init() {usedModel = 2 : i32}
  return
}
