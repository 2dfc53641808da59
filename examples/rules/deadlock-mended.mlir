// The receive is only started, so every process goes on to its send.
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %above = arith.addi %rank, %one : i32
  %right = arith.remsi %above, %size : i32
  %any = arith.constant -1 : i32
  %out = memref.alloca() : memref<i32>
  %in = memref.alloca() : memref<i32>
  memref.store %rank, %out[] : memref<i32>
  %receiving = spmd.recv(%world, %in, %any, %zero) {isBlocking = false}
  spmd.send(%world, %out, %right, %zero)
  spmd.wait(%receiving)
  spmd.finalize()
  return
}
