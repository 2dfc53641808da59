// passes: unify
func.func @f(%m: memref<2xi32>) {
  "mpi.bcast"(%m) : (memref<2xi32>) -> ()
  return
}
