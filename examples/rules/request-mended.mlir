// The sum is read once the request is complete.
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %value = memref.alloca() : memref<i32>
  memref.store %rank, %value[] : memref<i32>
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  %adding = spmd.allreduce(%world, %value, %value, %add) {isBlocking = false}
  spmd.wait(%adding)
  %sum = memref.load %value[] : memref<i32>
  printf.print_format "{}\n", %sum : i32
  spmd.finalize()
  return
}
