// All processes name the same root.
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %value = memref.alloca() : memref<i32>
  memref.store %rank, %value[] : memref<i32>
  spmd.bcast(%world, %value, %value, %zero)
  spmd.finalize()
  return
}
