// passes: multi-value,execution-kind
// A kernel runs on some processes only, with tiles of its own. All run an owner function. Data goes
// through a variable and a branch.
func.func private @clear(%tile: memref<?xi32>) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %x = memref.load %tile[%first] : memref<?xi32>
  %is_negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %is_negative, ^clear, ^done
^clear:
  memref.store %zero, %tile[%first] : memref<?xi32>
  cf.br ^done
^done:
  return
}
func.func private @owner(%i: index, %rank: i32) -> i32 {
  return %rank : i32
}
func.func @main() {
  %one = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %world = spmd.commWorld()
  %slot = memref.alloca() : memref<!task.vector<i32>>
  %made = task.create(%world, %one, %one) owner @owner(%zero) : !task.vector<i32>
  memref.store %made, %slot[] : memref<!task.vector<i32>>
  cf.br ^use
^use:
  %first = arith.constant 0 : index
  %data = memref.load %slot[] : memref<!task.vector<i32>>
  task.submit @clear(readwrite %data[%first])
  %copy = memref.alloca() : memref<1xi32>
  task.fetch %data[%first] to %copy
  %x = memref.load %copy[%first] : memref<1xi32>
  %is_zero = arith.cmpi eq, %x, %zero : i32
  scf.if %is_zero {
    task.free(%data)
  }
  return
}
