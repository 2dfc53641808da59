// passes: unify
func.func private @MPI_Barrier(i32) -> i32

func.func @main() {
  %world = arith.constant 91 : i32
  %code = call @MPI_Barrier(%world) : (i32) -> i32
  return
}
