// Operands and results by role.
func.func @f(%c: !spmd.comm, %m: memref<4xi32>, %p: !llvm.ptr, %i: i32, %l: i64, %t: !spmd.datatype) {
  spmd.barrier() // error: has 0 operands, but takes a communicator
  spmd.init(%c) // error: has 1 operand, but takes none
  spmd.barrier(%i) // error: needs a communicator (!spmd.comm) as operand 1, not i32
  spmd.bcast(%c, %m, %m, %l) // error: needs a root (i32) as operand 4, not i64
  spmd.bcast(%c, %i, %m, %i) // error: needs a send buffer (a memref or a pointer) as operand 2, not i32
  spmd.bcast(%c, %m, %m, %i, %t, %i) // error: needs a count (i64) as operand 4, not i32
  spmd.send(%c, %m, %l, %t, %i) // error: a peer, a tag and optionally a stream; count and datatype may be left out together
  spmd.gather(%c, %m, %m, %i) // error: has 4 operands, but takes a communicator, a send buffer, a count
  spmd.send(%c, %p, %i, %i) // error: needs a count and a datatype, which !llvm.ptr does not give
  spmd.commDup(%c) {isBlocking = false} // error: has no non-blocking form
  spmd.barrier(%c) {isblocking = false} // error: did you mean 'isBlocking'
  %0 = spmd.constReduceOp() {stringAttr = "AVERAGE"} // error: to be one of SUM, PROD, MIN, MAX
  %1 = "spmd.commWorld"() : () -> i32 // error: needs a communicator (!spmd.comm) as result 1, not i32
  %2 = "spmd.barrier"(%c) <{isBlocking = false}> : (!spmd.comm) -> !spmd.error // error: needs 2 results, but has 1
  printf.print_format "{} and {}\n", %i : i32 // error: has 2 '{}' in its format, but 1 value
  spmd.send(%c, %p, %l, %t, %i, %i)
  spmd.reduceScatter(%c, %p, %m, %0)
  return
}

// -----
// Modes, choices and arrays.
func.func @f(%c: !spmd.comm, %m: memref<4xi32>, %l: memref<4xi64>, %gaps: memref<4xi32, strided<[2]>>, %i: i32, %g: !spmd.group) {
  spmd.send(%c, %m, %i, %i) {isPersistent = true} // error: needs 'isBlocking = false' to be persistent
  spmd.barrier(%c) {isBlocking = false, isPersistent = true} // error: has no persistent form
  spmd.send(%c, %m, %i, %i) {isBuffered = true, isSynchronous = true} // error: cannot be both synchronous and buffered
  spmd.groupCombine(%g, %g) {stringAttr = "SUM"} // error: to be one of UNION, INTERSECTION, DIFFERENCE
  spmd.cartRank(%c, %l) // error: needs a buffer of numbers (i32 without gaps) as operand 2, not memref<4xi64>
  spmd.cartRank(%c, %gaps) // error: (i32 without gaps) as operand 2
  spmd.typeStruct(%i, %m, %m, %m) // error: needs a buffer of offsets (i64 without gaps) as operand 3
  spmd.toCode(%i) : i32 // error: needs a handle (a communicator, group, datatype, operator or request) as operand 1
  spmd.toCode(%c) : i64 // error: needs a code (i32 or a pointer) as result 1, not i64
  spmd.recv(%c, %m, %i, %i) {isBlocking = false, isPersistent = true}
  return
}
// -----
// Partitioned global memory.
func.func @f(%a: memref<4xi32, #spmd.pgas>, %f: memref<?xf32, #spmd.pgas>, %m: memref<4xi32>, %short: memref<3xi32>, %p: !llvm.ptr, %i: i32, %l: i64, %x: f32, %k: index) {
  spmd.put(%m, %m, %i) // error: needs a remote view (a ranked memref in #spmd.pgas) as operand 1
  spmd.put(%a, %p, %i) // error: needs a ranked memref as its local view, not !llvm.ptr
  spmd.put(%a, %short, %i) // error: the shapes differ
  spmd.get(%m, %f, %i) // error: the element types differ
  spmd.atomic(%p, %i, %i) {stringAttr = "ADD"} // error: needs a remote view
  spmd.atomic(%a, %i, %l) {stringAttr = "ADD"} // error: needs a value of type i32, not i64
  spmd.atomic(%a, %i, %i) {stringAttr = "ADD"} : i64 // error: needs a result of type i32, not i64
  spmd.atomic(%a, %i, %i) {stringAttr = "SUM"} // error: to be one of ADD, AND, OR, XOR, SWAP, FETCH
  spmd.atomic(%f, %i, %x) {stringAttr = "XOR"} // error: needs integers of up to 64 bits, not f32
  spmd.compareSwap(%f, %i, %x, %x) // error: needs integers of up to 64 bits, not f32
  spmd.waitUntil(%a, %i) {stringAttr = "ge"} // error: to be one of EQ, NE, LT
  spmd.load %m[%k] on %i : memref<4xi32> // error: needs a memref in #spmd.pgas, not memref<4xi32>
  spmd.load %a[%k, %k] on %i : memref<4xi32, #spmd.pgas> // error: needs 1 index, but has 2
  "spmd.load"(%a, %i, %i) : (memref<4xi32, #spmd.pgas>, i32, i32) -> i32 // error: needs an index of type index, not i32
  "spmd.load"(%a, %k, %l) : (memref<4xi32, #spmd.pgas>, index, i64) -> i32 // error: needs a target of type i32, not i64
  "spmd.store"(%l, %a, %k, %i) : (i64, memref<4xi32, #spmd.pgas>, index, i32) -> () // error: needs a value of type i32, not i64
  "spmd.load"(%a) : (memref<4xi32, #spmd.pgas>) -> i32 // error: operand
  spmd.atomic(%f, %i, %x) {stringAttr = "SWAP"}
  spmd.put(%a, %a, %i)
  return
}
