// A function without a body gets the communicator, and may do anything with it.
func.func private @solve(!spmd.comm)
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  func.call @solve(%world) : (!spmd.comm) -> ()
  spmd.finalize()
  return
}
