// An f64 is sent, and received as an i64.
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %time = spmd.wtime()
  %out = memref.alloca() : memref<f64>
  memref.store %time, %out[] : memref<f64>
  %in = memref.alloca() : memref<i64>
  %sending = spmd.send(%world, %out, %rank, %zero) {isBlocking = false}
  spmd.recv(%world, %in, %rank, %zero)
  spmd.wait(%sending)
  spmd.finalize()
  return
}
