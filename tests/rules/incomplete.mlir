//--- an unknown function gets a communicator
func.func private @solve([[!spmd.comm|i32]])
// main
func.call @solve([[%world|%rank]]) : ([[!spmd.comm|i32]]) -> ()  // finds: warning
//--- a call of a library that is not followed
func.func private @[[MPI_Win_fence|abs]](i32) -> i32
// main
%x = func.call @[[MPI_Win_fence|abs]](%k0) : (i32) -> i32  // finds: warning
//--- an unknown function gets a callback that communicates
func.func private @later(() -> ())
func.func private @callback() {
  %comm = spmd.commWorld()
  [[spmd.barrier(%comm)|]]
  return
}
// main
%f = func.constant @callback : () -> ()
func.call @later(%f) : (() -> ()) -> ()  // finds: warning
//--- communication inside an unknown operation
"other.region"() ({
  [[spmd.barrier(%world)|]]  // finds: warning
  "other.end"() : () -> ()
}) : () -> ()
//--- a message lies beyond the steps of every run
%rounds = arith.constant [[1000000|10]] : i32
scf.for %i = %k0 to %rounds step %k1 : i32 { spmd.allreduce(%world, %a, %b, %sum) }
spmd.recv(%world, %b, %nobody, %k0)  // finds: warning
//--- a message lies beyond what a run can do
%nothing = arith.subi %size, %[[size|rank]] : i32
%quotient = arith.divsi %k1, %nothing : i32
spmd.recv(%world, %b, %nobody, %k0)  // finds: warning
