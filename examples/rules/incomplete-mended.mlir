// The function is defined. It could also be in another input.
func.func private @solve(%comm: !spmd.comm) {
  spmd.barrier(%comm)
  return
}
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  func.call @solve(%world) : (!spmd.comm) -> ()
  spmd.finalize()
  return
}
