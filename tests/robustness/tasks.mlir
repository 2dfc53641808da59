// Two tasks on tiles of different processes, and a parallel loop.
func.func private @fill(%tile: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f64
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) {
    memref.store %one, %tile[%i] : memref<?xf64>
  }
  return
}
func.func private @copy(%from: memref<?xf64>, %to: memref<?xf64>) {
  memref.copy %from, %to : memref<?xf64> to memref<?xf64>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  spmd.init()
  %world = spmd.commWorld()
  %v = task.create(%world, %c2, %c1) cyclic(%c1) : !task.vector<f64>
  task.submit @fill(write %v[%c0])
  task.submit @copy(read %v[%c0], write %v[%c1])
  task.free(%v)
  spmd.finalize()
  return
}
