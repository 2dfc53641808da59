// An allocation that the heap cannot hold.
// target: shmem
// stops: the symmetric heap has no room for 1099511627776 more bytes
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %bytes = arith.constant 1099511627776 : i64
  %memory = spmd.malloc(%world, %bytes) : memref<?xi8>
  spmd.finalize()
  return
}
// -----
// A message that does not fit.
// target: shmem
// stops: a message is longer than the count of its receive
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %long = memref.alloca() : memref<3xi32>
  %short = memref.alloca() : memref<2xi32>
  spmd.send(%world, %long, %zero, %zero) {isBuffered = true}
  spmd.recv(%world, %short, %zero, %zero)
  spmd.finalize()
  return
}
// -----
// A count whose bytes would wrap to 8.
// target: shmem
// stops: a size or count needs more than 63 bits
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %count = arith.constant 2305843009213693953 : i64
  %type = spmd.constDatatype() {typeAttr = i64}
  %data = memref.alloca() : memref<1xi64>
  spmd.bcast(%world, %data, %data, %count, %type, %zero)
  spmd.finalize()
  return
}
// -----
// A root outside the communicator.
// target: shmem
// stops: the root of a collective is not a rank
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %size = spmd.getSizeOfComm(%world)
  %data = memref.alloca() : memref<1xi64>
  spmd.bcast(%world, %data, %data, %size)
  spmd.finalize()
  return
}
// -----
// A peer outside the communicator.
// target: shmem
// stops: the peer of a message is not a rank
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %size = spmd.getSizeOfComm(%world)
  %data = memref.alloca() : memref<1xi64>
  spmd.send(%world, %data, %size, %zero)
  spmd.finalize()
  return
}
// -----
// Only a stream could complete this message.
// target: shmem
func.func @main() {
  %zero = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %data = memref.alloca() : memref<1xi64>
  %stream = spmd.castStream(%data)
  // refused: it has no streams
  %request = spmd.send(%world, %data, %zero, %zero, %stream) {isBlocking = false}
  spmd.finalize()
  return
}
