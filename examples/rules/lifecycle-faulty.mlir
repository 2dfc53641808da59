// The barrier comes after the end of communication.
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  spmd.finalize()
  spmd.barrier(%world)
  return
}
