// passes: unify
func.func private @library_call() -> !mpi.retval

func.func @f() {
  %code = call @library_call() : () -> !mpi.retval
  %is_fine = mpi.retval_check %code = <MPI_SUCCESS> : i1
  %is_full = mpi.retval_check %code = <MPI_ERR_NO_SPACE> : i1
  return
}
