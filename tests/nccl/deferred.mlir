// Collectives on a stream, in memory that NCCL can use: nothing is copied, and the host does not
// wait. For 2 processes.
func.func private @cudaStreamCreate(memref<1x!llvm.ptr>) -> i32
func.func private @cudaDeviceSynchronize() -> i32

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %count = arith.constant 1 : i64
  %bytes = arith.constant 4 : i64
  spmd.init()
  %world = spmd.commWorld()
  %int = spmd.constDatatype() {typeAttr = i32}
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  %variable = memref.alloca() : memref<1x!llvm.ptr>
  %created = func.call @cudaStreamCreate(%variable) : (memref<1x!llvm.ptr>) -> i32
  %stream = spmd.castStream(%variable)
  %value = spmd.malloc(%world, %bytes) : memref<?xi32>
  memref.store %one, %value[%c0] : memref<?xi32>
  spmd.allreduce(%world, %value, %value, %count, %int, %add, %stream)
  %request = spmd.allreduce(%world, %value, %value, %count, %int, %add, %stream) {isBlocking = false}
  spmd.bcast(%world, %value, %value, %count, %int, %one, %stream)
  %synchronised = func.call @cudaDeviceSynchronize() : () -> i32
  %sum = memref.load %value[%c0] : memref<?xi32>
  printf.print_format "{}\n", %sum : i32
  // PRINTS: 4
  // PRINTS: 4
  spmd.free(%world, %value)
  spmd.finalize()
  return
}
