// The clock can be read before init and after finalize, and does not run backwards at either.
func.func @main() {
  %slack = arith.constant -0.1 : f64
  %before = spmd.wtime()
  spmd.init()
  %during = spmd.wtime()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  spmd.finalize()
  %after = spmd.wtime()
  %starting = arith.subf %during, %before : f64
  %ending = arith.subf %after, %during : f64
  %least = arith.minimumf %starting, %ending : f64
  %runs_forwards = arith.cmpf oge, %least, %slack : f64
  cf.assert %runs_forwards, "the clock ran backwards"
  %zero = arith.constant 0 : i32
  %is_first = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_first {
    printf.print_format "forwards\n"
  }
  // PRINTS: forwards
  return
}
