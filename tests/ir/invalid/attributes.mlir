// Properties that are missing or hold the wrong thing.
func.func @f(%i: i32, %p: !llvm.ptr, %c: i1, %comm: !spmd.comm) {
  %0 = "arith.constant"() : () -> i32 // error: needs the attribute 'value'
  %1 = "arith.cmpi"(%i, %i) <{predicate = 10}> : (i32, i32) -> i1 // error: 'predicate' to be an integer from 0 to 9
  %2 = "arith.cmpi"(%i, %i) <{predicate = "eq"}> : (i32, i32) -> i1 // error: 'predicate' to be an integer
  %3 = "arith.addi"(%i, %i) <{overflowFlags = 1}> : (i32, i32) -> i32 // error: written like #arith.overflow<none>
  %4 = "arith.divsi"(%i, %i) <{isExact = false}> : (i32, i32) -> i32 // error: a name with no value
  %5 = "memref.alloca"() : () -> memref<i32> // error: needs the attribute 'operandSegmentSizes'
  %6 = memref.alloca() {alignment = 3} : memref<i32> // error: a power of two
  %7 = "llvm.alloca"(%i) <{elem_type = 1}> : (i32) -> !llvm.ptr // error: 'elem_type' to be a type
  %8 = "llvm.getelementptr"(%p) <{elem_type = i8, rawConstantIndices = array<i64: 0>}> : (!llvm.ptr) -> !llvm.ptr // error: an array<i32: ...>
  "func.call"() <{callee = "f"}> : () -> () // error: a symbol such as @name
  "func.call"() <{callee = @a::@b}> : () -> () // error: a symbol such as @name
  "cf.assert"(%c) <{msg = 1}> : (i1) -> () // error: 'msg' to be a string
  spmd.init() {usedModel = 16} // error: 'usedModel' to be an integer from 0 to 15
  spmd.init() {usedModel = -1} // error: 'usedModel' to be an integer from 0 to 15
  %9 = "spmd.barrier"(%comm) <{isBlocking = 1}> : (!spmd.comm) -> !spmd.error // error: true or false
  %10 = spmd.constDatatype() // error: needs the attribute 'typeAttr', which is a type
  return
}
// -----
"func.func"() <{function_type = i32, sym_name = "a"}> ({}) : () -> () // error: a function type
"llvm.func"() <{function_type = () -> (), sym_name = "b"}> ({}) : () -> () // error: an !llvm.func type
"func.func"() <{function_type = () -> ()}> ({}) : () -> () // error: needs the attribute 'sym_name'
"func.func"() <{function_type = () -> (), sym_name = "c", sym_visibility = "secret"}> ({}) : () -> () // error: "public", "private" or "nested"
"func.func"() <{arg_attrs = [1], function_type = (i1) -> (), sym_name = "d"}> ({}) : () -> () // error: an array of dictionaries
// -----
module attributes {spmd.models = ["mpi", "pvm"]} { // error: an array of "mpi", "shmem" and "nccl"
}
// -----
module attributes {spmd.models = "mpi"} { // error: an array of "mpi", "shmem" and "nccl"
}
// -----
module attributes {spmd.link = [1]} { // error: needs 'spmd.link' to be an array of strings
}
