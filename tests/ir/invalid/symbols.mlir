// Definitions, references and calls.
func.func private @twice() // note: the first definition is here
memref.global @twice : memref<i32> // error: defines @twice a second time
func.func private @takes(i32) // note: the callee is declared here
func.func private @gives() -> i32 // note: the callee is declared here
memref.global @data : memref<4xi32> // note: the symbol is defined here
memref.global @other : memref<4xi32> // note: it is defined here
llvm.func @variadic(i32, ...) // note: the callee is declared here
func.func @f(%l: i64, %g: (i32) -> (), %p: !llvm.ptr) {
  call @"no such"() : () -> () // error: refers to @"no such", which is not defined
  call @takes(%l) : (i64) -> () // error: passes (i64), but the callee takes (i32)
  call @gives() : () -> () // error: expects nothing, but the callee returns (i32)
  call @other() : () -> () // error: needs @other to be defined by 'func.func', not by 'memref.global'
  "func.call_indirect"(%g, %l) : ((i32) -> (), i64) -> () // error: passes (i64), but the callee takes (i32)
  "func.call_indirect"() : () -> () // error: needs at least 1 operand, but has 0
  %0 = memref.get_global @data : memref<5xi32> // error: needs a result of type memref<4xi32>, not memref<5xi32>
  %1 = llvm.mlir.addressof @absent : !llvm.ptr // error: refers to @absent, which is not defined
  llvm.call @variadic() vararg(!llvm.func<void (i32, ...)>) : () -> () // error: passes nothing, but the callee takes (i32)
  "llvm.call"(%l) : (i64) -> () // error: needs a callee
  "llvm.call"(%p, %l) <{operandSegmentSizes = array<i32: 1, 1>}> : (!llvm.ptr, i64) -> () // error: operand bundles
  return
}
func.func @returns(%l: i64) -> i32 { // note: the function is declared here
  return %l : i64 // error: returns (i64), but the function returns (i32)
}
"func.func"() <{function_type = (i32) -> (), sym_name = "entry"}> ({ // error: has a block that takes nothing, but it must take (i32)
  "func.return"() : () -> ()
}) : () -> ()
"func.func"() <{arg_attrs = [], function_type = (i32) -> (), sym_name = "a"}> ({}) : () -> () // error: needs 'arg_attrs' to hold 1 item
// -----
// A nested module has symbols of its own.
func.func private @outer()
func.func private @both()
module {
  func.func @both() {
    call @both() : () -> ()
    call @outer() : () -> () // error: refers to @outer, which is not defined
    return
  }
}
// -----
// An unknown operation's symbols hide others only within it.
func.func private @hidden(i32) // note: the callee is declared here
"demo.scope"() ({
  func.func private @hidden()
  func.func private @inner()
  func.func @f() {
    call @hidden() : () -> ()
    call @g() : () -> ()
    return
  }
}) : () -> ()
func.func @g() {
  call @hidden() : () -> () // error: passes nothing, but the callee takes (i32)
  call @inner() : () -> () // error: refers to @inner, which is not defined
  return
}
