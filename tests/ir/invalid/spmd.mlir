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
