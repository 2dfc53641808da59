// Loops of remote accesses, which each of the optimising passes changes.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 6 : index
  %bytes = arith.constant 48 : i64
  %root = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %shared = spmd.malloc(%world, %bytes) : memref<?xi64, #spmd.pgas>
  %mine = memref.alloc(%n) : memref<?xi64>
  scf.for %i = %c0 to %n step %c1 {
    %value = spmd.load %shared[%i] on %root : memref<?xi64, #spmd.pgas>
    %double = arith.addi %value, %value : i64
    memref.store %double, %mine[%i] : memref<?xi64>
  }
  memref.dealloc %mine : memref<?xi64>
  spmd.free(%world, %shared)
  spmd.finalize()
  return
}
