// Counts and types of operands and results.
func.func @f(%i: i32, %l: i64, %f: f32, %u: ui32, %v: vector<2xi32>) {
  %0 = "arith.addi"(%i) : (i32) -> i32 // error: needs 2 operands, but has 1
  "arith.addi"(%i, %i) : (i32, i32) -> () // error: needs 1 result, but has 0
  %1 = "arith.addi"(%i, %l) : (i32, i64) -> i32 // error: needs operand 2 of type i32, not i64
  %2 = "arith.addi"(%i, %i) : (i32, i32) -> i64 // error: needs result 1 of type i32, not i64
  %3 = "arith.addi"(%i, %i) ({}) : (i32, i32) -> i32 // error: needs 0 regions, but has 1
  %4 = arith.addi %f, %f : f32 // error: needs a signless integer or an index as operand 1, not f32
  %5 = arith.addi %u, %u : ui32 // error: not ui32
  %6 = arith.addf %i, %i : i32 // error: needs a floating-point number as operand 1, not i32
  %7 = arith.cmpf oeq, %i, %i : i32 // error: needs a floating-point number
  %8 = "arith.cmpi"(%i, %i) <{predicate = 0}> : (i32, i32) -> i32 // error: needs an i1 as result 1
  %9 = "arith.cmpi"(%v, %v) <{predicate = 0}> : (vector<2xi32>, vector<2xi32>) -> i1 // error: cannot mix scalars with vectors
  %10 = "arith.select"(%i, %i, %i) : (i32, i32, i32) -> i32 // error: needs an i1 as operand 1
  %11 = "arith.constant"() <{value = 1 : i32}> : () -> i64 // error: needs a result of type i32, not i64
  %12 = "arith.constant"() <{value = "one"}> : () -> i64 // error: needs a number as its value
  %13 = "arith.constant"() <{value = 1 : ui8}> : () -> ui8 // error: needs a signless integer type
  %14 = "arith.constant"() <{value = dense<1> : tensor<2xi8>}> : () -> i8 // error: needs a result of type tensor<2xi8>
  %15 = llvm.mlir.constant(1.0 : f32) : i32 // error: has a value that does not fit its type i32
  %fine = arith.addi %v, %v : vector<2xi32>
  return
}
// -----
func.func @casts(%i: i32, %f: f32, %n: index) {
  %0 = arith.extsi %i : i32 to i32 // error: cannot turn i32 into i32: the result must be wider
  %1 = arith.trunci %i : i32 to i64 // error: the result must be narrower
  %2 = arith.extf %f : f32 to f16 // error: the result must be wider
  %3 = arith.extsi %i : i32 to index // error: needs a signless integer as result 1, not index
  %4 = arith.index_cast %i : i32 to i64 // error: exactly one must be index
  %5 = arith.bitcast %f : f32 to i64 // error: the widths must be equal
  %6 = arith.sitofp %f : f32 to f32 // error: needs a signless integer as operand 1
  %7 = llvm.ptrtoint %i : i32 to i64 // error: needs a pointer as operand 1
  %8 = "polygeist.memref2pointer"(%i) : (i32) -> !llvm.ptr // error: needs a memref as operand 1
  return
}
