//--- a barrier under the rank
%above = arith.addi %rank, %k1 : i32
%late = arith.cmpi sgt, %above, %k3 : i32
scf.if %late {  // notes: may go different ways
  spmd.barrier(%world)  // finds: collective-order
}
//--- a barrier under the size
barrier_if %size
//--- the same sequence in both arms
scf.if %first {
  spmd.bcast(%world, %a, %a, %k0)
  spmd.barrier(%world)
} else {
  spmd.bcast(%world, %b, %b, %k0)
  spmd.barrier(%world)
}
//--- another order in each arm
scf.if %first {
  spmd.bcast(%world, %a, %a, %k0)  // finds: collective-order
  spmd.barrier(%world)
} else {
  spmd.barrier(%world)  // notes: instead
  spmd.bcast(%world, %b, %b, %k0)
}
//--- related conditions
%even = arith.cmpi eq, %parity, %k0 : i32
scf.if %odd { spmd.allreduce(%world, %a, %b, %sum) }
scf.if %even { spmd.allreduce(%world, %a, %b, %sum) }
%x = memref.load %b[%c0] : memref<1xi32>
barrier_if %x
//--- related conditions that leave a gap
%r = arith.remsi %rank, %k4 : i32
%zero = arith.cmpi eq, %r, %k0 : i32
scf.if %odd { spmd.barrier(%world) }  // finds: collective-order
scf.if %zero { spmd.barrier(%world) }
//--- remainders that cover all ranks
%r = arith.remsi %rank, %k4 : i32
%zero = arith.cmpi eq, %r, %k0 : i32
%two = arith.cmpi eq, %r, %k2 : i32
scf.if %zero { spmd.barrier(%world) }
scf.if %odd { spmd.barrier(%world) }
scf.if %two { spmd.barrier(%world) }
//--- a result of calls that meet out of step is not shared
%even = arith.cmpi eq, %parity, %k0 : i32
%other = memref.alloca() : memref<1xi32>
scf.if %odd { spmd.allreduce(%world, %a, %other, %sum) }
spmd.allreduce(%world, %other, %b, %sum)
scf.if %even { spmd.allreduce(%world, %a, %other, %sum) }
%x = memref.load %b[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
//--- no rank is past the size
%past = arith.cmpi sge, %rank, %size : i32
scf.if %past { spmd.barrier(%world) }
//--- the last rank exists
%last = arith.subi %size, %k1 : i32
%past = arith.cmpi sge, %rank, %last : i32
scf.if %past { spmd.barrier(%world) }  // finds: collective-order
//--- a set of ranks that is empty for the counts given | 2 4
%high = arith.cmpi sge, %rank, %k4 : i32
scf.if %high { spmd.barrier(%world) }
//--- and one that is not | 2 5
%high = arith.cmpi sge, %rank, %k4 : i32
scf.if %high { spmd.barrier(%world) }  // finds: collective-order
//--- an assertion bounds the size
%small = arith.cmpi sle, %size, %k4 : i32
cf.assert %small, "too many"
%high = arith.cmpi sge, %rank, %k4 : i32
scf.if %high { spmd.barrier(%world) }
//--- one process agrees with itself
%alone = arith.cmpi eq, %size, %k1 : i32
%now = spmd.wtime()
%tick = arith.fptosi %now : f64 to i32
scf.if %alone { barrier_if %tick }
//--- a clock does not
%now = spmd.wtime()  // notes: spmd.wtime
%tick = arith.fptosi %now : f64 to i32
barrier_if %tick  // finds: collective-order
//--- a sum that wraps is no exact sum
%huge = arith.constant 2147483645 : i32
%near = arith.addi %rank, %huge : i32
barrier_if %near  // finds: collective-order
//--- ending the job need not match
func.func private @exit(i32)
// main
scf.if %first { func.call @exit(%k1) : (i32) -> () }
scf.if %odd { spmd.abort(%world, %k1) }
spmd.barrier(%world)
//--- exit(0) must
func.func private @exit(i32)
// main
scf.if %first { func.call @exit(%k0) : (i32) -> () }  // notes: may end here
spmd.barrier(%world)  // finds: collective-order
//--- a process that waits never gets to abort
scf.if %first {
  spmd.barrier(%world)  // finds: collective-order
  spmd.abort(%world, %k1)
}
//--- finalizing early
func.func private @exit(i32)
// main
scf.if %first {
  spmd.finalize()
  func.call @exit(%k0) : (i32) -> ()
}
//--- two causes give two findings
scf.if %first { spmd.barrier(%world) }  // finds: collective-order
spmd.allreduce(%world, %a, %b, %sum)
%x = memref.load %b[%c0] : memref<1xi32>
barrier_if %x
scf.if %odd { spmd.scan(%world, %a, %b, %sum) }  // finds: collective-order
//--- blocking and non-blocking forms do not match
scf.if %first {
  spmd.barrier(%world)  // finds: collective-order
} else {
  %request = spmd.barrier(%world) {isBlocking = false}
  spmd.wait(%request)
}
//--- a switch
%which = arith.index_cast %rank : i32 to index
scf.index_switch %which
case 0 { spmd.barrier(%world) scf.yield }
case 1 { spmd.barrier(%world) scf.yield }
default { spmd.barrier(%world) }
scf.index_switch %which
case 7 { scf.yield }
default { spmd.scan(%world, %a, %b, %sum) }  // finds: collective-order
//--- a root that is the rank
spmd.bcast(%world, %a, %a, %rank)  // finds: collective-argument
//--- a root that is the rank where that is 0
scf.if %first { spmd.bcast(%world, %a, %a, %rank) } else { spmd.bcast(%world, %a, %a, %k0) }
//--- operators that differ
%op = arith.select %odd, %sum, %max : !spmd.reduceOp
spmd.allreduce(%world, %a, %b, %op)  // finds: collective-argument
//--- counts that differ
scf.if %first {
  spmd.bcast(%world, %a, %a, %n1, %i32, %k0)  // finds: collective-argument
} else {
  spmd.bcast(%world, %a, %a, %n0, %i32, %k0)
}
//--- a receive count matters only at the root
%count = arith.select %first, %n1, %n0 : i64
spmd.gather(%world, %a, %n1, %i32, %b, %count, %i32, %k0)
spmd.gather(%world, %a, %n1, %i32, %b, %count, %i32, %k1)  // finds: collective-argument
//--- a symmetric allocation
%bytes = arith.extsi %rank : i32 to i64
%m = spmd.malloc(%world, %bytes) : memref<?xi8>  // finds: collective-argument
//--- arguments are the same everywhere
barrier_if %argc
//--- unless that is doubted | --strict
barrier_if %argc  // finds: collective-order
//--- opposite conditions that are written differently clear together
%low = arith.cmpi slt, %rank, %k1 : i32
%rest = arith.cmpi ne, %rank, %k0 : i32
scf.if %low { spmd.bcast(%world, %a, %a, %k0) }
scf.if %rest { spmd.bcast(%world, %a, %a, %k0) }
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x
