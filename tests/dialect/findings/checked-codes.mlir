// Correct: all processes get the same return values, and the dialect cannot free a communicator.
func.func @main() {
  %two = arith.constant 2 : i32
  %started = mpi.init : !mpi.retval
  %is_running = mpi.retval_check %started = <MPI_SUCCESS> : i1
  scf.if %is_running {
    %world = mpi.comm_world : !mpi.comm
    %rank = mpi.comm_rank(%world) : i32
    %colour = arith.remsi %rank, %two : i32
    %code, %half = mpi.comm_split(%world, %colour, %rank) : !mpi.retval, !mpi.comm
    %class = mpi.error_class %code : !mpi.retval
    %is_split = mpi.retval_check %class = <MPI_SUCCESS> : i1
    scf.if %is_split {
      mpi.barrier(%half)
    }
    mpi.finalize
  }
  return
}
