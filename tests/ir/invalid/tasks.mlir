// Creations and their mappings.
func.func private @owner(index, index) -> i32 // note: declared here // note: declared here
func.func private @wide(index) -> i64
func.func private @numbered(index, i32) -> i32 // note: declared here
memref.global @table : memref<1xi32>
func.func @f(%c: !spmd.comm, %n: index, %i: i32, %m: memref<4xf64>) {
  %0 = task.create(%c, %n, %n) cyclic(%n) : f64 // error: needs a !task.matrix or a !task.vector, not f64
  %1 = task.create(%c, %n, %n) cyclic(%n, %n) : !task.matrix<f64> // error: rows and columns of a tile
  %2 = task.create(%c, %n) cyclic(%n) : !task.vector<f64> // error: the length of a tile
  %3 = task.create(%i, %n, %n) cyclic(%n) : !task.vector<f64> // error: a communicator of type !spmd.comm, not i32
  %4 = task.create(%c, %i, %n) cyclic(%n) : !task.vector<f64> // error: a size of type index, not i32
  %5 = task.create(%c, %n, %n) cyclic(%n, %n) : !task.vector<f64> // error: needs 1 grid size, but has 2
  %6 = task.create(%c, %n, %n) cyclic(%i) : !task.vector<f64> // error: a grid size of type index
  %7 = task.create(%c, %n, %n) cyclic(%n) {tree = "ring"} : !task.vector<f64> // error: needs 'tree' to be
  %8 = task.create(%c, %n, %n) owner @missing() : !task.vector<f64> // error: @missing, which is not defined
  %9 = task.create(%c, %n, %n) owner @table() : !task.vector<f64> // error: no function
  %10 = task.create(%c, %n, %n) owner @owner() : !task.vector<f64> // error: to have 1 parameter and 1 result
  %11 = task.create(%c, %n, %n) owner @owner(%i) : !task.vector<f64> // error: parameter 2 of @owner to be i32, not index
  %12 = task.create(%c, %n, %n) owner @wide() : !task.vector<f64> // error: an owner of type i32, not i64
  %13 = task.create(%c, %n, %n) owner @numbered(%m) : !task.vector<f64> // error: only tiles and numbers
  %14 = task.create(%c, %n, %n, %n, %n) owner @numbered() : !task.matrix<f64> // error: parameter 2 of @numbered to be index
  %fine = task.create(%c, %n, %n) owner @numbered(%i) : !task.vector<f64>
  return
}
// -----
func.func private @one(memref<?xf64>) // note: declared here // note: declared here // note: declared here
func.func private @two(!llvm.ptr, memref<?xf64>)
func.func private @fixed(memref<4xf64>) // note: declared here
func.func private @gives(memref<?xf64>) -> i32 // note: declared here
func.func private @number(i32)
func.func @f(%v: !task.vector<f64>, %w: !task.vector<f32>, %n: index, %i: i32, %m: memref<4xf64>) {
  task.submit @missing(write %v[%n]) // error: @missing, which is not defined
  task.submit @one(write %v[%n], %i) // error: to have 2 parameters and 0 results
  task.submit @gives(write %v[%n]) // error: to have 1 parameter and 0 results
  task.submit @one(write %w[%n]) // error: to be memref<?xf32> or a pointer
  task.submit @fixed(write %v[%n]) // error: to be memref<?xf64> or a pointer, not memref<4xf64>
  task.submit @one(write %v[%i]) // error: a tile's index of type index
  task.submit @one(write %m[%n]) // error: needs a !task.matrix or a !task.vector
  task.submit @two(%m, write %v[%n]) // error: only tiles and numbers
  task.submit @number(%i) on %i // error: needs at least one tile
  task.submit @one(read %v[%n]) // error: writes no tile, so it needs a rank
  task.submit @one(read %v[%n]) on %n // error: a rank of type i32, not index
  "task.submit"(%v, %n) <{kernel = @one, modes = array<i32: 6>}> : (!task.vector<f64>, index) -> () // error: 'modes' to be from 0 to 5
  "task.submit"(%v) <{kernel = @one, modes = array<i32: 2>}> : (!task.vector<f64>) -> () // error: too few indices
  "task.submit"(%v, %n) <{kernel = @two, modes = array<i32: 2, 1>}> : (!task.vector<f64>, index) -> () // error: too few operands
  "task.submit"(%v, %n, %i, %i) <{kernel = @one, modes = array<i32: 2>}> : (!task.vector<f64>, index, i32, i32) -> () // error: too many operands
  task.reduction %v init @one combine @one // error: to have 2 parameters
  task.reduction %m init @one combine @two // error: needs a !task.matrix or a !task.vector
  task.reduction %v init @one combine @two
  return
}
// -----
func.func @f(%a: !task.matrix<f64>, %n: index, %m: memref<4xf64>, %s: memref<4x4xf32>) {
  %0 = task.owner %a[%n] // error: too few indices
  %1 = task.owner %a[%n, %n, %n] // error: needs 3 operands, but has 4
  task.fetch %a[%n, %n] // error: needs 4 operands, but has 3
  task.fetch %a[%n, %n] to %m // error: needs a memref with the rank and element
  task.fetch %a[%n, %n] to %s // error: needs a memref with the rank and element
  task.wait(%m) // error: needs a !task.matrix or a !task.vector
  task.free(%a, %a) // error: needs 1 operand, but has 2
  return
}
// -----
func.func @f(%c: !spmd.comm, %n: index) {
  %0 = task.create(%c, %n, %n) blocked(%n) : !task.vector<f64> // error: expected 'cyclic(...)' or 'owner @function(...)'
  return
}
// -----
func.func @f(%v: !task.vector<f64>, %n: index) {
  task.submit @k(update %v[%n]) // error: 'update' is no access mode
  return
}
// -----
func.func @f(%v: !task.vector<f64>, %n: index) {
  task.submit @k(write %v[%n, %n]) // error: a tile of %v has 1 index, not 2
  return
}
// -----
func.func @f(%v: !task.vector<f64>) {
  task.reduction %v init @zero add @sum // error: expected 'combine', not 'add'
  return
}
// -----
func.func @f(%v: !task.vector<f64>) {
  task.wiat(%v) // error: did you mean 'task.wait'?
  return
}
// -----
func.func @f(%v: !task.vector<f64>, %n: index) {
  "task.submit"(%v, %n) <{modes = array<i32: 2>}> : (!task.vector<f64>, index) -> () // error: kernel
  return
}
// -----
func.func private @f(!task.vector<i1>) // error: element
