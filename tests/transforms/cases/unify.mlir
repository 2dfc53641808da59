// passes: unify
func.func private @elsewhere(!mpi.comm, memref<?x!mpi.request>) -> !llvm.struct<(i8, !mpi.status)>

func.func @exchange(%m: memref<4xf32>, %tag: i32, %peer: i32, %comm: !mpi.comm) -> i1 {
  %code, %request = mpi.isend(%m, %tag, %peer, %comm)
      : memref<4xf32>, i32, i32 -> !mpi.retval, !mpi.request loc("exchange.c":3:5)
  mpi.recv(%m, %tag, %peer) : memref<4xf32>, i32, i32
  mpi.wait(%request) : !mpi.request
  mpi.allreduce(%m, %m, MPI_MAX, %comm) : memref<4xf32>, memref<4xf32>
  %same = builtin.unrealized_conversion_cast %comm : !mpi.comm to !spmd.comm
  spmd.barrier(%same)
  %class = mpi.error_class %code : !mpi.retval
  %is_bad = mpi.retval_check %class = <MPI_ERR_TAG> : i1
  return %is_bad : i1
}
