// passes: vectorise,overlap
// No access or transfer moves across a task operation. The second function has none, and changes.
func.func private @kernel(memref<?xi64>)
func.func @tasks(%v: !task.vector<i64>, %far: memref<4xi64, #spmd.pgas>, %peer: i32) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k = arith.constant 7 : i64
  %near = memref.alloc() : memref<4xi64>
  %other = memref.alloc() : memref<4xi64>
  scf.for %i = %c0 to %c4 step %c1 {
    spmd.store %k, %far[%i] on %peer : memref<4xi64, #spmd.pgas>
    task.submit @kernel(write %v[%i])
  }
  task.wait(%v)
  spmd.get(%near, %far, %peer)
  task.fetch %v[%c0] to %other
  scf.for %i = %c0 to %c4 step %c1 {
    memref.store %k, %other[%i] : memref<4xi64>
  }
  %x = memref.load %near[%c0] : memref<4xi64>
  return %x : i64
}
func.func @plain(%v: !task.vector<i64>, %far: memref<4xi64, #spmd.pgas>, %peer: i32) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k = arith.constant 7 : i64
  %near = memref.alloc() : memref<4xi64>
  %other = memref.alloc() : memref<4xi64>
  scf.for %i = %c0 to %c4 step %c1 {
    spmd.store %k, %far[%i] on %peer : memref<4xi64, #spmd.pgas>
  }
  spmd.get(%near, %far, %peer)
  scf.for %i = %c0 to %c4 step %c1 {
    memref.store %k, %other[%i] : memref<4xi64>
  }
  %x = memref.load %near[%c0] : memref<4xi64>
  return %x : i64
}
