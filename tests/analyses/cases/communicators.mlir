//--- a colour is single over its communicator, and only there
%half = spmd.commSplit(%world, %parity, %rank)
scf.if %odd { spmd.barrier(%half) }
%third = arith.remsi %rank, %k3 : i32
%other = spmd.commSplit(%world, %third, %rank)
scf.if %odd { spmd.barrier(%other) }  // finds: collective-order
//--- a condition that the colour determines
%pair = arith.divsi %rank, %k2 : i32
%comm = spmd.commSplit(%world, %pair, %rank)
%low = arith.cmpi slt, %rank, %k4 : i32
scf.if %low {
  spmd.barrier(%comm)
  spmd.barrier(%world)
} else {
  spmd.barrier(%world)
}
%lower = arith.cmpi slt, %rank, %k3 : i32
scf.if %lower { spmd.scan(%comm, %a, %b, %sum) }  // finds: collective-order
//--- leaving a null communicator alone
%none = arith.constant -1 : i32
%colour = arith.select %odd, %k0, %none : i32
%comm = spmd.commSplit(%world, %colour, %rank)
%outside = spmd.commIsNull(%comm)
scf.if %outside { } else { spmd.barrier(%comm) }
scf.if %odd { spmd.commDestroy(%comm) }
//--- a split in each arm
%comm = scf.if %odd -> !spmd.comm {
  %c = spmd.commSplit(%world, %k0, %rank)
  scf.yield %c : !spmd.comm
} else {
  %c = spmd.commSplit(%world, %k1, %rank)
  scf.yield %c : !spmd.comm
}
scf.if %odd { spmd.barrier(%comm) }
//--- a split in each arm, with one colour
scf.if %odd {
  %c = spmd.commSplit(%world, %parity, %rank)
  spmd.barrier(%c)  // finds: collective-order
} else {
  %c = spmd.commSplit(%world, %k1, %rank)
}
//--- a broadcast clears for its communicator only
%half = spmd.commSplit(%world, %parity, %rank)
%copy = spmd.commDup(%half)
spmd.bcast(%half, %a, %a, %k0)  // notes: only within its own communicator
%x = memref.load %a[%c0] : memref<1xi32>
%set = arith.cmpi ne, %x, %k0 : i32
scf.if %set { spmd.barrier(%copy) }
scf.if %set { spmd.barrier(%world) }  // finds: collective-order
//--- the size of a part
%half = spmd.commSplit(%world, %parity, %rank)
%members = spmd.getSizeOfComm(%half)
%n = arith.index_cast %members : i32 to index
scf.for %i = %c0 to %n step %c1 { spmd.barrier(%half) }
scf.for %i = %c0 to %n step %c1 { spmd.barrier(%world) }  // finds: collective-order
//--- order across communicators
%copy = spmd.commDup(%world)
scf.if %odd {
  spmd.barrier(%copy)  // finds: collective-order
  spmd.barrier(%world)
} else {
  spmd.barrier(%world)
  spmd.barrier(%copy)
}
//--- order across models
%second = spmd.commWorld() {usedModel = 1 : i32}
scf.if %odd {
  spmd.barrier(%second) {usedModel = 1 : i32}  // finds: collective-order
  spmd.barrier(%world)
} else {
  spmd.barrier(%world)
  spmd.barrier(%second) {usedModel = 1 : i32}
}
//--- a chosen communicator
%half = spmd.commSplit(%world, %parity, %rank)
%many = arith.cmpi sgt, %size, %k4 : i32
%agreed = arith.select %many, %half, %world : !spmd.comm
spmd.barrier(%agreed)
%own = arith.select %first, %half, %world : !spmd.comm
spmd.scan(%own, %a, %b, %sum)  // finds: collective-order
//--- a result from the round before is of another communicator
%n = arith.index_cast %argc : i32 to index
memref.store %k0, %b[%c0] : memref<1xi32>
scf.for %i = %c0 to %n step %c1 {
  %round = arith.index_cast %i : index to i32
  %width = arith.addi %round, %k1 : i32
  %colour = arith.divsi %rank, %width : i32
  %comm = spmd.commSplit(%world, %colour, %rank)
  %x = memref.load %b[%c0] : memref<1xi32>
  %set = arith.cmpi ne, %x, %k0 : i32
  scf.if %set { spmd.barrier(%comm) }  // finds: collective-order
  spmd.allreduce(%comm, %a, %b, %sum)
  %y = memref.load %b[%c0] : memref<1xi32>
  %fresh = arith.cmpi ne, %y, %k0 : i32
  scf.if %fresh { spmd.barrier(%comm) }
}
//--- halving a communicator
%last = scf.while (%comm = %world) : (!spmd.comm) -> !spmd.comm {
  %members = spmd.getSizeOfComm(%comm)
  %more = arith.cmpi sgt, %members, %k1 : i32
  scf.condition(%more) %comm : !spmd.comm
} do {
^bb0(%comm: !spmd.comm):
  spmd.barrier(%comm)
  %own = spmd.getRankInComm(%comm)
  %colour = arith.remsi %own, %k2 : i32
  %next = spmd.commSplit(%comm, %colour, %own)
  scf.yield %next : !spmd.comm
}
//--- a strided team
%team = spmd.commSplitStrided(%world, %k1, %k2, %k2)
%inside = arith.cmpi slt, %rank, %k4 : i32
%member = arith.andi %odd, %inside : i1
scf.if %member { spmd.barrier(%team) }
%some = arith.cmpi eq, %rank, %k1 : i32
scf.if %some { spmd.scan(%team, %a, %b, %sum) }  // finds: collective-order
//--- a loop over the size of the communicator that was chosen, and of the other
%pair = arith.divsi %rank, %k2 : i32
%row = spmd.commSplit(%world, %pair, %rank)
%column = spmd.commSplit(%world, %parity, %rank)
%wide = arith.cmpi sgt, %argc, %k1 : i32
%chosen = arith.select %wide, %row, %column : !spmd.comm
%other = arith.select %wide, %column, %row : !spmd.comm
%members = spmd.getSizeOfComm(%chosen)
scf.for %i = %k0 to %members step %k1 : i32 { spmd.barrier(%chosen) }
scf.for %i = %k0 to %members step %k1 : i32 { spmd.scan(%other, %a, %b, %sum) }  // finds: collective-order
//--- a communicator that is null only among many processes
%limit = arith.constant 5000 : i32
%colour = arith.subi %limit, %rank : i32
%comm = spmd.commSplit(%world, %colour, %rank)  // notes: leaves out
%few = arith.cmpi sle, %size, %limit : i32
scf.if %few { %safe = spmd.getSizeOfComm(%comm) }
%place = spmd.getRankInComm(%comm)  // finds: invalid-argument
//--- the same at process counts where it is not | 2 5001
%limit = arith.constant 5000 : i32
%colour = arith.subi %limit, %rank : i32
%comm = spmd.commSplit(%world, %colour, %rank)
%place = spmd.getRankInComm(%comm)
//--- a null communicator that a loop carries
%null = spmd.commNull()
%bound = arith.index_cast %size : i32 to index
%last = scf.for %i = %c0 to %bound step %c1 iter_args(%comm = %world) -> !spmd.comm {
  %outside = spmd.commIsNull(%comm)
  scf.if %outside { } else { %safe = spmd.getSizeOfComm(%comm) }
  %place = spmd.getRankInComm(%comm)  // finds: invalid-argument
  scf.yield %null : !spmd.comm
}
