// passes: multi-value
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %is_root = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_root {
    printf.print_format "root\n"
  } {spmd.isMultiValued = false}
  scf.for %i = %zero to %size step %one : i32 {
    spmd.barrier(%world)
  } {spmd.isMultiValued = true}
  cf.br ^test(%zero : i32)
^test(%j: i32):
  %more = arith.cmpi slt, %j, %rank : i32
  cf.cond_br %more, ^body, ^done
^body:
  %next = arith.addi %j, %one {spmd.isMultiValued = false} : i32
  cf.br ^test(%next : i32)
^done:
  spmd.finalize()
  return
}
