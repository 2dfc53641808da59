// The peer stands where the tag belongs, so rank 0 sends to a rank that does not exist.
func.func @main() {
  %zero = arith.constant 0 : i32
  %tag = arith.constant 9999 : i32
  %data = memref.alloca() : memref<4xf32>
  mpi.init
  %request = mpi.isend(%data, %zero, %tag)  // FINDS invalid-argument: mpi.isend
      : memref<4xf32>, i32, i32 -> !mpi.request
  mpi.wait(%request) : !mpi.request
  mpi.finalize
  return
}
