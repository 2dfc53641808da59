// Threads that only compute. These cases are linked with single_threaded.c.
// stops: the program needs MPI_THREAD_FUNNELED
func.func @main() {
  spmd.init()
  par.spawn {
  }
  spmd.finalize()
  return
}
// -----
// A thread that calls the library.
// target: mpi
// target: shmem
// stops: _THREAD_SERIALIZED, which
func.func @main() {
  spmd.init()
  par.spawn {
    %now = spmd.wtime()
    printf.print_format "{}\n", %now : f64
  }
  spmd.finalize()
  return
}
