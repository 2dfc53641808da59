// Buffers and streams that the program has from CUDA. For 2 processes.
func.func private @cudaMalloc(memref<1x!llvm.ptr>, i64) -> i32
func.func private @cudaFree(!llvm.ptr) -> i32
func.func private @cudaMemcpy(memref<4xi32>, memref<4xi32>, i64, i32) -> i32
func.func private @cudaStreamCreate(memref<1x!llvm.ptr>) -> i32
func.func private @cudaStreamDestroy(!llvm.ptr) -> i32
func.func private @cudaStreamSynchronize(!llvm.ptr) -> i32

func.func private @copy(%to: memref<4xi32>, %from: memref<4xi32>) {
  %bytes = arith.constant 16 : i64
  %any_direction = arith.constant 4 : i32
  %error = func.call @cudaMemcpy(%to, %from, %bytes, %any_direction)
    : (memref<4xi32>, memref<4xi32>, i64, i32) -> i32
  return
}

// Rank 0 has 10 to 13, and rank 1 has 20 to 23.
func.func private @fill(%device: memref<4xi32>, %rank: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %ten = arith.constant 10 : i32
  %host = memref.alloca() : memref<4xi32>
  %tens = arith.muli %rank, %ten : i32
  %base = arith.addi %tens, %ten : i32
  scf.for %i = %c0 to %c4 step %c1 {
    %offset = arith.index_cast %i : index to i32
    %value = arith.addi %base, %offset : i32
    memref.store %value, %host[%i] : memref<4xi32>
  }
  func.call @copy(%device, %host) : (memref<4xi32>, memref<4xi32>) -> ()
  return
}

func.func private @show(%device: memref<4xi32>, %rank: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %host = memref.alloca() : memref<4xi32>
  func.call @copy(%host, %device) : (memref<4xi32>, memref<4xi32>) -> ()
  %a = memref.load %host[%c0] : memref<4xi32>
  %b = memref.load %host[%c1] : memref<4xi32>
  %c = memref.load %host[%c2] : memref<4xi32>
  %d = memref.load %host[%c3] : memref<4xi32>
  printf.print_format "{}: {} {} {} {}\n", %rank : i32, %a : i32, %b : i32, %c : i32, %d : i32
  func.call @fill(%device, %rank) : (memref<4xi32>, i32) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %single = arith.constant 1 : i64
  %pair = arith.constant 2 : i64
  %bytes = arith.constant 16 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %other = arith.subi %one, %rank : i32
  %int = spmd.constDatatype() {typeAttr = i32}
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  %xor = spmd.constReduceOp() {stringAttr = "BXOR"}
  %device = spmd.getDeviceInComm(%world)
  printf.print_format "{} has device {}\n", %rank : i32, %device : i32
  // PRINTS: 0 has device 0
  // PRINTS: 1 has device 1

  // The cast comes before the stream exists, as it does in imported programs.
  %variable = memref.alloca() : memref<1x!llvm.ptr>
  %stream = spmd.castStream(%variable)
  %created = func.call @cudaStreamCreate(%variable) : (memref<1x!llvm.ptr>) -> i32
  %handle = memref.load %variable[%c0] : memref<1x!llvm.ptr>
  %slot = memref.alloca() : memref<1x!llvm.ptr>
  %allocated = func.call @cudaMalloc(%slot, %bytes) : (memref<1x!llvm.ptr>, i64) -> i32
  %pointer = memref.load %slot[%c0] : memref<1x!llvm.ptr>
  %all = "polygeist.pointer2memref"(%pointer) : (!llvm.ptr) -> memref<4xi32>
  %low = memref.subview %all[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  %high = memref.subview %all[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  %even = memref.subview %all[0] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
  %odd = memref.subview %all[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  func.call @fill(%all, %rank) : (memref<4xi32>, i32) -> ()

  spmd.allreduce(%world, %low, %high, %pair, %int, %add, %stream)
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 10 11 30 32
  // PRINTS: 1: 20 21 30 32

  // The host folds, and the result goes back into the gaps of a strided buffer.
  spmd.scan(%world, %even, %odd, %pair, %int, %xor, %stream)
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 10 10 12 12
  // PRINTS: 1: 20 30 22 26

  spmd.allgather(%world, %all, %pair, %int, %all, %pair, %int, %stream)
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 10 11 22 23
  // PRINTS: 1: 10 11 22 23

  spmd.alltoall(%world, %all, %pair, %int, %all, %pair, %int, %stream)
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 10 11 20 21
  // PRINTS: 1: 12 13 22 23

  spmd.reduceScatter(%world, %all, %all, %pair, %int, %add, %stream)
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 30 32 12 13
  // PRINTS: 1: 34 36 22 23

  // Rows with a pitch, a stride that cannot be one, and a message that ends within a row.
  %turned = memref.reinterpret_cast %all to offset: [0], sizes: [2, 2], strides: [1, 2]
    : memref<4xi32> to memref<2x2xi32, strided<[1, 2]>>
  %reversed = memref.reinterpret_cast %all to offset: [3], sizes: [4], strides: [-1]
    : memref<4xi32> to memref<4xi32, strided<[-1], offset: 3>>
  %three = arith.constant 3 : i64
  spmd.send(%world, %turned, %three, %int, %other, %zero) {isBuffered = true}
  spmd.recv(%world, %reversed, %other, %zero)
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 10 21 22 20
  // PRINTS: 1: 20 11 12 10

  // Only the stream completes these. The second exchange passes on what the first brings, and
  // overwrites what the first sends.
  %a = spmd.recv(%world, %high, %pair, %int, %other, %zero, %stream) {isBlocking = false}
  %b = spmd.send(%world, %low, %pair, %int, %other, %zero, %stream) {isBlocking = false}
  %c = spmd.recv(%world, %low, %single, %int, %other, %one, %stream) {isBlocking = false}
  %last = memref.subview %all[3] [1] [1] : memref<4xi32> to memref<1xi32, strided<[1], offset: 3>>
  %d = spmd.send(%world, %last, %single, %int, %other, %one, %stream) {isBlocking = false}
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 11 11 20 21
  // PRINTS: 1: 21 21 10 11

  // A message that comes before its receive, from a buffer that changes meanwhile.
  spmd.send(%world, %even, %other, %zero) {isBuffered = true}
  spmd.allreduce(%world, %all, %all, %add)
  spmd.recv(%world, %odd, %pair, %int, %other, %zero, %stream)
  func.call @show(%all, %rank) : (memref<4xi32>, i32) -> ()
  // PRINTS: 0: 30 20 34 22
  // PRINTS: 1: 30 10 34 12

  // Host memory is complete too when the stream is synchronised.
  %host = memref.alloca() : memref<2xi32>
  %e = spmd.recv(%world, %host, %pair, %int, %other, %zero, %stream) {isBlocking = false}
  %f = spmd.send(%world, %high, %pair, %int, %other, %zero, %stream) {isBlocking = false}
  %synchronised = func.call @cudaStreamSynchronize(%handle) : (!llvm.ptr) -> i32
  %got = memref.load %host[%c0] : memref<2xi32>
  printf.print_format "{} got {}\n", %rank : i32, %got : i32
  // PRINTS: 0 got 22
  // PRINTS: 1 got 12

  %destroyed = func.call @cudaStreamDestroy(%handle) : (!llvm.ptr) -> i32
  %freed = func.call @cudaFree(%pointer) : (!llvm.ptr) -> i32
  spmd.finalize()
  return
}
