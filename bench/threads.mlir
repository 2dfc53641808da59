// Counts the steps of Collatz sequences in a parallel loop, and prints their sum and the seconds.
func.func @main() {
  %c1 = arith.constant 1 : index
  %end = arith.constant 1000000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  spmd.init()
  %before = spmd.wtime()
  %sum = scf.parallel (%i) = (%c1) to (%end) step (%c1) init (%zero) -> i64 {
    %start = arith.index_cast %i : index to i64
    %last, %steps = scf.while (%x = %start, %n = %zero) : (i64, i64) -> (i64, i64) {
      %goes_on = arith.cmpi ne, %x, %one : i64
      scf.condition(%goes_on) %x, %n : i64, i64
    } do {
    ^bb0(%x: i64, %n: i64):
      %bit = arith.andi %x, %one : i64
      %is_even = arith.cmpi eq, %bit, %zero : i64
      %half = arith.shrui %x, %one : i64
      %thrice = arith.muli %x, %three : i64
      %raised = arith.addi %thrice, %one : i64
      %next = arith.select %is_even, %half, %raised : i64
      %more = arith.addi %n, %one : i64
      scf.yield %next, %more : i64, i64
    }
    scf.reduce(%steps : i64) {
    ^bb0(%a: i64, %b: i64):
      %both = arith.addi %a, %b : i64
      scf.reduce.return %both : i64
    }
  } {par.schedule = "dynamic", par.chunk = 1000}
  %after = spmd.wtime()
  %seconds = arith.subf %after, %before : f64
  printf.print_format "{} {}\n", %sum : i64, %seconds : f64
  spmd.finalize()
  return
}
