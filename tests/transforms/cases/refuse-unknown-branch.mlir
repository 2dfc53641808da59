// passes: structure
func.func @jumps() {
  "other.jump"()[^next] : () -> ()
^next:
  return
}
