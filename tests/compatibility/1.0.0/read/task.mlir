// Every operation of the task dialect.
func.func private @row_owner(index, index, i32) -> i32
func.func private @zero(memref<?x?xf64>)
func.func private @add(memref<?x?xf64>, memref<?x?xf64>)
func.func private @kernel(f64, memref<?x?xf64>, !llvm.ptr, memref<?xi32>)
func.func @every(%comm: !spmd.comm, %n: index, %i: index, %rank: i32, %x: f64,
                 %copy: memref<4x4xf64>) -> i32 {
  %a = task.create(%comm, %n, %n, %i, %i) cyclic(%i, %i) {tree = "chain"} : !task.matrix<f64>
  %b = task.create(%comm, %n, %n, %i, %i) owner @row_owner(%rank) : !task.matrix<f64>
  %v = task.create(%comm, %n, %i) cyclic(%i) : !task.vector<i32>
  task.reduction %b init @zero combine @add
  task.submit @kernel(%x, read %a[%i, %n], reduce %b[%i, %i], commute %v[%i]) on %rank {note}
  task.submit @add(readwrite %a[%i, %i], write %b[%i, %i])
  %owner = task.owner %v[%i]
  task.fetch %a[%i, %i] to %copy
  task.wait(%a)
  task.free(%v)
  return %owner : i32
}
