// LLVM 19's and 20's forms have no communicator, and are printed as they were written.
func.func @old(%m: memref<4xf32>, %tag: i32, %peer: i32) {
  %rank = mpi.comm_rank : i32
  %code, %size = mpi.comm_size : !mpi.retval, i32
  mpi.send(%m, %tag, %peer) : memref<4xf32>, i32, i32
  %received = mpi.recv(%m, %tag, %peer) : memref<4xf32>, i32, i32 -> !mpi.retval
  %request = mpi.isend(%m, %tag, %peer) : memref<4xf32>, i32, i32 -> !mpi.request
  mpi.allreduce(%m, %m, MPI_SUM) : memref<4xf32>, memref<4xf32>
  mpi.barrier
  %met = mpi.barrier : !mpi.retval
  %generic = "mpi.comm_rank"() : () -> i32
  return
}
