// A count that MPI's int cannot hold stops the program. Wrapped, this one would be 1.
// stops: a count is above 2147483647
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %root = arith.constant 0 : i32
  %count = arith.constant 4294967297 : i64
  %type = spmd.constDatatype() {typeAttr = i8}
  %data = memref.alloca() : memref<1xi8>
  spmd.bcast(%world, %data, %data, %count, %type, %root)
  spmd.finalize()
  return
}
// -----
// Reductions that one MPI or the other gets wrong: narrow sums, unsigned extremes, and a long one
// in place at another root than 0.
// processes: 2
// prints: 0: sum -56, least 1, greatest -1, long 100
// prints: 1: sum -56, least 1, greatest -1, long -56
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = arith.constant 100000 : index
  %one = arith.constant 1 : i32
  %hundred = arith.constant 100 : i8
  %count = arith.constant 1 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  %min = spmd.constReduceOp() {stringAttr = "MIN"}
  %max = spmd.constReduceOp() {stringAttr = "MAX"}
  %bytes = memref.alloc() : memref<100000xi8>
  %sums = memref.alloc() : memref<100000xi8>
  scf.for %i = %c0 to %length step %c1 {
    memref.store %hundred, %bytes[%i] : memref<100000xi8>
  }
  spmd.allreduce(%world, %bytes, %sums, %add)
  %all = arith.constant 25000 : i64
  %word = spmd.constDatatype() {typeAttr = i32}
  spmd.reduce(%world, %bytes, %bytes, %all, %word, %add, %one)

  %twice = arith.addi %rank, %rank : i32
  %mine = arith.subi %one, %twice : i32
  %in = memref.alloca() : memref<1xi32>
  %out = memref.alloca() : memref<1xi32>
  memref.store %mine, %in[%c0] : memref<1xi32>
  %unsigned = spmd.constDatatype() {typeAttr = ui32}
  spmd.allreduce(%world, %in, %out, %count, %unsigned, %min)
  %least = memref.load %out[%c0] : memref<1xi32>
  spmd.allreduce(%world, %in, %out, %count, %unsigned, %max)
  %greatest = memref.load %out[%c0] : memref<1xi32>
  %sum = memref.load %sums[%c0] : memref<100000xi8>
  %long = memref.load %bytes[%c0] : memref<100000xi8>
  printf.print_format "{}: sum {}, least {}, greatest {}, long {}\n",
    %rank : i32, %sum : i8, %least : i32, %greatest : i32, %long : i8
  spmd.finalize()
  return
}
// -----
// More layouts than the cache of datatypes holds, with all their sends under way at once.
// has: MPI_Type_create_hvector
// prints: 5050
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %zero = arith.constant 0 : i32
  %hundred = arith.constant 100 : i32
  spmd.init()
  %self = spmd.commSelf()
  %line = memref.alloca() : memref<101xindex>
  %pair = memref.alloca() : memref<2xindex>
  %requests = memref.alloca() : memref<100x!spmd.req>
  %statuses = memref.alloca() : memref<100x!spmd.status>
  scf.for %i = %c0 to %c100 step %c1 {
    %stride = arith.addi %i, %c1 : index
    memref.store %stride, %line[%stride] : memref<101xindex>
    %ends = memref.subview %line[0] [2] [%stride] : memref<101xindex> to memref<2xindex, strided<[?]>>
    %request = spmd.send(%self, %ends, %zero, %zero) {isBlocking = false}
    memref.store %request, %requests[%i] : memref<100x!spmd.req>
  }
  %total = scf.for %i = %c0 to %c100 step %c1 iter_args(%so_far = %c0) -> index {
    spmd.recv(%self, %pair, %zero, %zero)
    %end = memref.load %pair[%c1] : memref<2xindex>
    %next = arith.addi %so_far, %end : index
    scf.yield %next : index
  }
  spmd.waitAll(%hundred, %requests, %statuses)
  printf.print_format "{}\n", %total : index
  spmd.finalize()
  return
}
// -----
// A model may start after another has ended, and need not end itself.
// processes: 2
// prints: 2
// prints: 2
func.func @main() {
  spmd.init()
  spmd.finalize()
  spmd.init() {usedModel = 1 : i32}
  %world = spmd.commWorld() {usedModel = 1 : i32}
  spmd.barrier(%world) {usedModel = 1 : i32}
  %size = spmd.getSizeOfComm(%world) {usedModel = 1 : i32}
  printf.print_format "{}\n", %size : i32
  return
}
