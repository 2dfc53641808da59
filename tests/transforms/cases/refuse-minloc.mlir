// passes: unify
func.func @f(%m: memref<2xi32>, %comm: !mpi.comm) {
  mpi.allreduce(%m, %m, MPI_MINLOC, %comm) : memref<2xi32>, memref<2xi32>
  return
}
