// The sum is read while the reduction may still be writing it.
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %value = memref.alloca() : memref<i32>
  memref.store %rank, %value[] : memref<i32>
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  %adding = spmd.allreduce(%world, %value, %value, %add) {isBlocking = false}
  %sum = memref.load %value[] : memref<i32>
  spmd.wait(%adding)
  printf.print_format "{}\n", %sum : i32
  spmd.finalize()
  return
}
