// Ranks count from 0, so no process has the size as its rank.
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %value = memref.alloca() : memref<i32>
  memref.store %rank, %value[] : memref<i32>
  spmd.bcast(%world, %value, %value, %size)
  spmd.finalize()
  return
}
