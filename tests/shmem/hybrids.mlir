// Rank 0 blocks in model 0's library, while rank 1 needs its pending send of model 1. One
// library is used after the other's finalize. Each goes first once.
// target: mpi,shmem
// target: shmem,mpi
// processes: 2
// prints: 0: 4 exchanges
// prints: 1: 4 exchanges
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = arith.constant 1 : i64
  spmd.init() {usedModel = 0 : i32}
  spmd.init() {usedModel = 1 : i32}
  %blocking = spmd.commWorld()
  %pending = spmd.commWorld() {usedModel = 1 : i32}
  %rank = spmd.getRankInComm(%blocking)
  %other = arith.subi %one, %rank : i32
  %is_first = arith.cmpi eq, %rank, %zero : i32
  %int = spmd.constDatatype() {typeAttr = i32}
  %large = memref.alloca() : memref<1000000xi32>
  %out = memref.alloca() : memref<1xi32>
  %in = memref.alloca() : memref<1xi32>
  %exchanges = scf.for %kind = %c0 to %c4 step %c1 iter_args(%so_far = %zero) -> (i32) {
    %request = scf.if %is_first -> (!spmd.req) {
      %sent = spmd.send(%pending, %large, %one, %zero) {isBlocking = false, usedModel = 1 : i32}
      scf.yield %sent : !spmd.req
    } else {
      spmd.recv(%pending, %large, %zero, %zero) {usedModel = 1 : i32}
      %none = spmd.reqNull() {usedModel = 1 : i32}
      scf.yield %none : !spmd.req
    }
    scf.index_switch %kind
    case 0 {
      spmd.barrier(%blocking)
      scf.yield
    }
    case 1 {
      spmd.sendrecv(%blocking, %out, %count, %int, %other, %zero, %in, %count, %int, %other, %zero)
      scf.yield
    }
    case 2 {
      %copy = spmd.commDup(%blocking)
      spmd.commDestroy(%copy)
      scf.yield
    }
    default {
      spmd.send(%blocking, %out, %other, %zero) {isBuffered = true}
      spmd.recv(%blocking, %in, %other, %zero)
      scf.yield
    }
    spmd.wait(%request) {usedModel = 1 : i32}
    %next = arith.addi %so_far, %one : i32
    scf.yield %next : i32
  }
  spmd.finalize() {usedModel = 0 : i32}
  spmd.barrier(%pending) {usedModel = 1 : i32}
  spmd.finalize() {usedModel = 1 : i32}
  printf.print_format "{}: {} exchanges\n", %rank : i32, %exchanges : i32
  return
}
