// The last rank is one less than the size.
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %value = memref.alloca() : memref<i32>
  memref.store %rank, %value[] : memref<i32>
  %one = arith.constant 1 : i32
  %last = arith.subi %size, %one : i32
  spmd.bcast(%world, %value, %value, %last)
  spmd.finalize()
  return
}
