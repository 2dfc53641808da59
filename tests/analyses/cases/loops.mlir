//--- trip counts
%n = arith.index_cast %size : i32 to index
%me = arith.index_cast %rank : i32 to index
scf.for %i = %c0 to %n step %c1 {
  %root = arith.index_cast %i : index to i32
  spmd.bcast(%world, %a, %a, %root)
}
scf.for %i = %c0 to %me step %c1 {  // notes: different numbers of rounds
  spmd.barrier(%world)  // finds: collective-order
}
//--- bounds that differ by a single value
%me = arith.index_cast %rank : i32 to index
%n = arith.index_cast %size : i32 to index
%end = arith.addi %me, %n : index
scf.for %i = %me to %end step %c1 { spmd.barrier(%world) }
//--- equal loops in both arms
%n = arith.index_cast %size : i32 to index
scf.if %odd {
  scf.for %i = %c0 to %n step %c1 {
    %root = arith.index_cast %i : index to i32
    spmd.bcast(%world, %a, %a, %root)
  }
} else {
  scf.for %i = %c0 to %n step %c1 {
    %root = arith.index_cast %i : index to i32
    spmd.bcast(%world, %a, %a, %root)
  }
}
//--- loops that differ by a round
%n = arith.index_cast %size : i32 to index
scf.if %odd {
  scf.for %i = %c0 to %n step %c1 { spmd.barrier(%world) }  // finds: collective-order
} else {
  scf.for %i = %c1 to %n step %c1 { spmd.barrier(%world) }
}
//--- a short loop is its rounds
scf.if %odd {
  scf.for %i = %c0 to %c2 step %c1 { spmd.barrier(%world) }
} else {
  spmd.barrier(%world)
  spmd.barrier(%world)
}
//--- converging together, in either arm
func.func private @converge(%w: !spmd.comm, %m: memref<1xi32>) {
  %c = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %op = spmd.constReduceOp() {stringAttr = "MAX"}
  scf.while : () -> () {
    spmd.allreduce(%w, %m, %m, %op)
    %x = memref.load %m[%c] : memref<1xi32>
    %more = arith.cmpi sgt, %x, %one : i32
    scf.condition(%more)
  } do {
    %x = memref.load %m[%c] : memref<1xi32>
    %r = spmd.getRankInComm(%w)
    %y = arith.subi %x, %r : i32
    memref.store %y, %m[%c] : memref<1xi32>
    scf.yield
  }
  return
}
// main
scf.if %odd {
  func.call @converge(%world, %a) : (!spmd.comm, memref<1xi32>) -> ()
} else {
  func.call @converge(%world, %b) : (!spmd.comm, memref<1xi32>) -> ()
}
//--- converging alone
scf.while : () -> () {
  spmd.allreduce(%world, %a, %b, %max)  // finds: collective-order
  %x = memref.load %a[%c0] : memref<1xi32>
  %more = arith.cmpi sgt, %x, %k1 : i32
  scf.condition(%more)
} do {
  %x = memref.load %a[%c0] : memref<1xi32>
  %y = arith.subi %x, %k1 : i32
  memref.store %y, %a[%c0] : memref<1xi32>
  scf.yield
}
//--- a difference that takes three rounds to arrive
%n = arith.index_cast %argc : i32 to index
%r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %k0, %y = %k0, %z = %k0) -> (i32, i32, i32) {
  barrier_if %x  // finds: collective-order
  scf.yield %y, %z, %rank : i32, i32, i32
}
//--- what a loop of differing length counts differs, and the rest does not
%m = memref.alloca() : memref<2xi32>
spmd.bcast(%world, %m, %m, %k0)
%me = arith.index_cast %rank : i32 to index
scf.for %i = %c0 to %me step %c1 { memref.store %k1, %m[%c0] : memref<2xi32> }
%x = memref.load %m[%c0] : memref<2xi32>
%y = memref.load %m[%c1] : memref<2xi32>
barrier_if %x  // finds: collective-order
barrier_if %y
//--- a buffer of each round's own
%n = arith.index_cast %argc : i32 to index
scf.for %i = %c0 to %n step %c1 {
  %m = memref.alloca() : memref<1xi32>
  memref.store %rank, %m[%c0] : memref<1xi32>
  spmd.allreduce(%world, %m, %m, %sum)
  %x = memref.load %m[%c0] : memref<1xi32>
  barrier_if %x
}
//--- a process that never leaves
%true = arith.constant true
scf.if %first {
  scf.while : () -> () { scf.condition(%true) } do { scf.yield }
}
spmd.barrier(%world)  // finds: collective-order
//--- a parallel loop has no order
scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
  spmd.barrier(%world)  // finds: collective-order
  scf.reduce
}
//--- taking turns between barriers
scf.for %i = %k0 to %rank step %k1 : i32 { spmd.barrier(%world) }
printf.print_format "{}\n", %rank : i32
scf.for %i = %rank to %size step %k1 : i32 { spmd.barrier(%world) }
//--- taking turns, with a round too few on all but the last
%next = arith.addi %rank, %k2 : i32
scf.for %i = %k0 to %rank step %k1 : i32 { spmd.barrier(%world) }  // finds: collective-order
scf.for %i = %next to %size step %k1 : i32 { spmd.barrier(%world) }  // finds: collective-order
//--- a bound that wraps
%huge = arith.constant 2147483644 : i32
%low = arith.addi %huge, %rank : i32
%high = arith.addi %low, %k2 : i32
scf.for %i = %low to %high step %k1 : i32 { spmd.barrier(%world) }  // finds: collective-order
//--- a distance that does not fit the type of the bounds
%low = arith.constant -100 : i8
%high = arith.constant 100 : i8
%step = arith.constant 1 : i8
scf.if %first {
  scf.for %i = %low to %high step %step : i8 { spmd.barrier(%world) }  // finds: collective-order
}
//--- a while loop that counts
%end = arith.addi %rank, %size : i32
%last = scf.while (%i = %rank) : (i32) -> i32 {
  %more = arith.cmpi slt, %i, %end : i32
  scf.condition(%more) %i : i32
} do {
^bb0(%i: i32):
  spmd.barrier(%world)
  %next = arith.addi %i, %k1 : i32
  scf.yield %next : i32
}
barrier_if %last  // finds: collective-order
//--- counting down matches counting up, but not by one more
%minus = arith.constant -1 : i32
scf.if %odd {
  scf.for %i = %k0 to %size step %k1 : i32 { spmd.barrier(%world) }
  scf.for %i = %k0 to %size step %k1 : i32 { spmd.scan(%world, %a, %b, %sum) }  // finds: collective-order
} else {
  %0 = scf.while (%i = %size) : (i32) -> i32 {
    %more = arith.cmpi sgt, %i, %k0 : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    spmd.barrier(%world)
    %next = arith.addi %i, %minus : i32
    scf.yield %next : i32
  }
  %1 = scf.while (%i = %size) : (i32) -> i32 {
    %more = arith.cmpi sge, %i, %k0 : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    spmd.scan(%world, %a, %b, %sum)
    %next = arith.addi %i, %minus : i32
    scf.yield %next : i32
  }
}
//--- a test in a loop that the branch around it decides
%high = arith.cmpi sgt, %rank, %k2 : i32
scf.if %high {
  scf.for %i = %k0 to %size step %k1 : i32 { scf.if %first { } else { spmd.barrier(%world) } }
} else {
  scf.for %i = %k0 to %size step %k1 : i32 { spmd.barrier(%world) }
}
