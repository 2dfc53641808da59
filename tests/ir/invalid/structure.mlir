// Scope, dominance and terminators.
func.func @order(%a: i32) {
  %b = arith.addi %a, %c : i32 // error: uses %c before it is defined
  %c = arith.addi %a, %a : i32 // note: it is defined here
  %d = arith.addi %d, %a : i32 // error: uses %d before it is defined // note: it is defined here
  return
}
func.func @own_result(%p: i1) {
  %r = scf.if %p -> (i1) { // note: it is defined here
    scf.yield %r : i1 // error: uses %r before it is defined
  } else {
    scf.yield %p : i1
  }
  return
}
func.func @diamond(%p: i1) -> i1 {
  cf.cond_br %p, ^left, ^join
^left:
  %x = arith.xori %p, %p : i1 // note: it is defined here
  cf.br ^join
^join:
  scf.if %p {
    cf.assert %x, "inner" // error: uses %x, which is not defined on every path that leads here
  }
  return %p : i1
}
func.func @irreducible(%p: i1) { // note: it is an argument of a block here
  cf.cond_br %p, ^a(%p : i1), ^b
^a(%x: i1):
  cf.br ^b
^b:
  cf.br ^a(%x : i1) // error: uses %x, which is not defined on every path that leads here
}
// -----
"func.func"() <{function_type = () -> (), sym_name = "early"}> ({
  "func.return"() : () -> () // error: must be the last operation of its block
  "func.return"() : () -> () // note: this operation follows it
}) : () -> ()
func.func @unended() {
  %a = arith.constant 1 : i32 // error: ends its block, which needs a terminator such as 'return'
}
"func.func"() <{function_type = () -> (), sym_name = "empty"}> ({ // error: has an empty block
^entry:
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "to_entry"}> ({
^entry:
  cf.br ^entry // error: cannot branch to the first block of its region
}) : () -> ()
func.func @outer() {
  func.func private @inner() // error: must stand directly in a module
  return
}
// -----
// Accepted: any order in an unknown operation, and any use in a block that cannot be reached.
func.func @lenient(%p: i1) {
  "other.graph"() ({
    "other.use"(%later) : (i1) -> ()
    %later = "other.make"() : () -> i1
  }) : () -> ()
  cf.br ^second
^first:
  cf.assert %x, "defined further down"
  "other.stop"() : () -> ()
^second:
  %x = arith.xori %p, %p : i1
  cf.br ^first
^dead:
  cf.assert %x, "never runs"
  return
}
