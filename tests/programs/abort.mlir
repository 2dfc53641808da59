// One process ends the whole job with its own status, while the others wait for it.
func.func @main() {
  %one = arith.constant 1 : i32
  %status = arith.constant 7 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %gives_up = arith.cmpi eq, %rank, %one : i32
  scf.if %gives_up {
    spmd.abort(%world, %status)
    spmd.unreachable()
  }
  spmd.barrier(%world)
  printf.print_format "rank {} passed the barrier\n", %rank : i32
  spmd.finalize()
  return
}
