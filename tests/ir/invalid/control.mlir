// Branches and structured control flow.
func.func @branches(%c: i1, %i: i32) {
  cf.br ^takes // error: passes nothing, but ^takes takes (i32)
^takes(%x: i32):
  "cf.br"()[^end, ^end] : () -> () // error: needs 1 successor, but has 2
^segments:
  "cf.cond_br"(%c)[^end, ^end] <{operandSegmentSizes = array<i32: 1, -1, 1>}> : (i1) -> () // error: to hold 3 sizes with a sum of 1
^condition:
  "cf.cond_br"(%c)[^end, ^end] <{operandSegmentSizes = array<i32: 0, 1, 0>}> : (i1) -> () // error: needs 1 condition, but has 0
^weights:
  cf.cond_br %c weights([1]), ^end, ^end // error: needs 2 weights, but has 1
^case:
  cf.switch %i : i32, [default: ^end, 1: ^takes(%c : i1)] // error: passes (i1), but ^takes takes (i32)
^values:
  "cf.switch"(%i)[^end, ^end] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () // error: needs 1 case value, but has 0
^default:
  "cf.switch"(%i) <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () // error: needs a default successor
^yield:
  scf.yield // error: must stand directly in an 'scf' operation, not in 'func.func'
^end:
  return
}
// -----
func.func @regions(%c: i1, %i: i32, %n: index) {
  %0 = scf.if %c -> (i32) { // error: has results, so it needs an else region
    scf.yield %i : i32
  }
  scf.if %c { // note: that operation is here
    scf.yield %i : i32 // error: passes (i32), but the operation around it needs nothing
  }
  "scf.if"(%c) ({}, {}) : (i1) -> () // error: needs exactly one block in region 1
  "scf.if"(%c) ({
    "other.end"() : () -> () // error: cannot end this region of 'scf.if', which needs 'scf.yield'
  }, {}) : (i1) -> ()
  "scf.for"(%n, %i, %n) ({ scf.yield }) : (index, i32, index) -> () // error: needs an upper bound of type index, not i32
  "scf.for"(%n, %n, %n) ({ scf.yield }) : (index, index, index) -> () // error: has a block that takes nothing, but it must take (index)
  "scf.for"(%n, %n, %n, %i) ({ scf.yield }) : (index, index, index, i32) -> () // error: starts with (i32), but its results are nothing
  %1 = scf.while : () -> i32 { // note: that operation is here
    scf.condition(%c) // error: passes nothing, but the operation around it needs (i32)
  } do {
  ^body(%x: i32):
    scf.yield
  }
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default { scf.yield } // error: has case 1 twice
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({ scf.yield }) : (index) -> () // error: needs 2 regions, but has 1
  "scf.execute_region"() ({}) : () -> () // error: needs at least one block
  scf.execute_region {
    func.return // error: must stand directly in a 'func.func', not in 'scf.execute_region'
  }
  %zero = arith.constant 0 : index
  scf.parallel (%k) = (%n) to (%n) step (%zero) { // error: needs a positive step, not 0
    scf.reduce
  }
  %2 = scf.parallel (%k) = (%n) to (%n) step (%n) init (%i) -> i32 {
    scf.reduce(%i : i32) { // error: has a block that takes (i32), but it must take (i32, i32)
    ^combine(%x: i32):
      scf.reduce.return %x : i32
    }
  }
  return
}
