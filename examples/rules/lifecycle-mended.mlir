// All communication lies between init and finalize.
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  spmd.barrier(%world)
  spmd.finalize()
  return
}
