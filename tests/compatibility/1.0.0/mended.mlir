// The root sets the value, and every process calls the broadcast.
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %value = memref.alloca() : memref<i32>
  %is_root = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_root {
    memref.store %one, %value[] : memref<i32>
  }
  spmd.bcast(%world, %value, %value, %zero)
  spmd.finalize()
  return
}
