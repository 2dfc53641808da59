//--- collectives around threads, in one section, in one task and in one iteration
par.sections { spmd.barrier(%world) spmd.barrier(%world) }, { memref.store %k1, %a[%c0] : memref<1xi32> }
par.barrier { par.spawn { spmd.barrier(%world) } }
%end = arith.index_cast %argc : i32 to index
scf.parallel (%i) = (%c0) to (%end) step (%c1) {
  %is_master = arith.cmpi eq, %i, %c0 : index
  scf.if %is_master { spmd.barrier(%world) }
}
par.spawn { spmd.barrier(%world) }
//--- two sections
par.sections {
  spmd.barrier(%world)  // notes: the other thread calls spmd.barrier here
}, {
  spmd.barrier(%world)  // finds: collective-order
}
//--- speculative parts are in order
par.sections { spmd.barrier(%world) }, { spmd.barrier(%world) } {par.schedule = "speculative"}
%end = arith.index_cast %argc : i32 to index
scf.parallel (%i) = (%c0) to (%end) step (%c1) {
  spmd.barrier(%world)
  scf.reduce
} {par.schedule = "speculative"}
//--- a communicator for each section, task and iteration
%copy = spmd.commDup(%world)
par.sections { spmd.barrier(%world) }, { spmd.barrier(%copy) }
par.barrier {
  par.spawn { spmd.barrier(%copy) }
  spmd.barrier(%world)
}
%comms = memref.alloca() : memref<2x!spmd.comm>
memref.store %world, %comms[%c0] : memref<2x!spmd.comm>
memref.store %copy, %comms[%c1] : memref<2x!spmd.comm>
scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
  %own = memref.load %comms[%i] : memref<2x!spmd.comm>
  spmd.barrier(%own)
}
//--- a communicator that may be the other's
%copy = spmd.commDup(%world)
%many = arith.cmpi sgt, %argc, %k1 : i32
%either = arith.select %many, %world, %copy : !spmd.comm
par.sections { spmd.barrier(%world) }, {
  spmd.barrier(%either)  // finds: collective-order
}
//--- a loop of unknown length
%end = arith.index_cast %argc : i32 to index
scf.parallel (%i) = (%c0) to (%end) step (%c1) {
  spmd.barrier(%world)  // finds: collective-order
}
//--- a task outlives the call that spawns it
func.func @start(%comm: !spmd.comm) {
  par.spawn { spmd.barrier(%comm) }
  return
}
// main
par.barrier {
  func.call @start(%world) : (!spmd.comm) -> ()
  spmd.barrier(%world)  // finds: collective-order
}
spmd.barrier(%world)
//--- the tasks of a loop
scf.for %i = %k0 to %argc step %k1 : i32 {
  par.barrier { par.spawn { spmd.barrier(%world) } }
}
scf.for %i = %k0 to %argc step %k1 : i32 {
  par.spawn {
    spmd.barrier(%world)  // finds: collective-order
  }
}
//--- a recursion in two tasks
func.func @tree(%depth: i32) {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %is_leaf = arith.cmpi eq, %depth, %k0 : i32
  %less = arith.subi %depth, %k1 : i32
  scf.if %is_leaf {
    %world = spmd.commWorld()
    spmd.barrier(%world)  // finds: collective-order
  } else {
    par.barrier {
      par.spawn { func.call @tree(%less) : (i32) -> () }
      func.call @tree(%less) : (i32) -> ()
    }
  }
  return
}
// main
func.call @tree(%argc) : (i32) -> ()
//--- a lock gives no order, even to different communicators
%copy = spmd.commDup(%world)
par.sections {
  par.atomic "mpi" { spmd.barrier(%world) }
}, {
  par.atomic "mpi" {  // notes: the lock is taken here
    spmd.barrier(%copy)  // finds: collective-order
  }
}
//--- a branch on the rank in a section
par.sections {
  scf.if %first { spmd.barrier(%world) }  // finds: collective-order
}, {
}
//--- sections write different places
par.sections { memref.store %k1, %a[%c0] : memref<1xi32> }, { memref.store %k2, %b[%c0] : memref<1xi32> }
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x
//--- the last to take a lock decides
par.sections {
  par.atomic "a" { memref.store %k0, %a[%c0] : memref<1xi32> }
}, {
  par.atomic "a" { memref.store %k1, %a[%c0] : memref<1xi32> }
}
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
spmd.allreduce(%world, %a, %a, %sum)
%y = memref.load %a[%c0] : memref<1xi32>
barrier_if %y
//--- a read may come after a later section's write
memref.store %k0, %a[%c0] : memref<1xi32>
par.sections {
  %x = memref.load %a[%c0] : memref<1xi32>
  barrier_if %x  // finds: collective-order
}, {
  memref.store %k1, %a[%c0] : memref<1xi32>  // notes: another thread
}
//--- a task's write is known only after its barrier
memref.store %k0, %a[%c0] : memref<1xi32>
par.barrier {
  par.spawn { memref.store %k1, %a[%c0] : memref<1xi32> }
  %x = memref.load %a[%c0] : memref<1xi32>
  barrier_if %x  // finds: collective-order
}
%y = memref.load %a[%c0] : memref<1xi32>
barrier_if %y
//--- what follows a wait for a later section is checked
memref.store %k0, %a[%c0] : memref<1xi32>
par.sections {
  scf.while : () -> () {
    %set = par.atomic "a" -> (i32) {
      %now = memref.load %a[%c0] : memref<1xi32>
      scf.yield %now : i32
    }
    %unset = arith.cmpi eq, %set, %k0 : i32
    scf.condition(%unset)
  } do {
    scf.yield
  }
}, {
  par.atomic "a" { memref.store %k1, %a[%c0] : memref<1xi32> }
}
barrier_if %rank  // finds: collective-order
//--- iterations and tasks with their own elements and variables
func.func @through(%x: i32) -> i32 {
  %own = memref.alloca() : memref<i32>
  %copy = memref.alloca() : memref<i32>
  memref.store %x, %own[] : memref<i32>
  memref.copy %own, %copy : memref<i32> to memref<i32>
  %y = memref.load %copy[] : memref<i32>
  return %y : i32
}
// main
%end = arith.index_cast %argc : i32 to index
%grid = memref.alloc(%end, %end) : memref<?x?xi32>
scf.parallel (%i) = (%c0) to (%end) step (%c1) {
  %number = arith.index_cast %i : index to i32
  %value = func.call @through(%number) : (i32) -> i32
  scf.for %j = %c0 to %end step %c1 { memref.store %value, %grid[%i, %j] : memref<?x?xi32> }
}
par.barrier {
  scf.for %i = %c0 to %end step %c1 {
    par.spawn {
      %old = memref.load %grid[%i, %c0] : memref<?x?xi32>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %grid[%i, %c0] : memref<?x?xi32>
    }
  }
}
%x = memref.load %grid[%c0, %c0] : memref<?x?xi32>
barrier_if %x
//--- an iteration reads its neighbour's element
%end = arith.constant 100 : index
%line = memref.alloc() : memref<101xi32>
scf.parallel (%i) = (%c0) to (%end) step (%c1) {
  %next = arith.addi %i, %c1 : index
  %old = memref.load %line[%next] : memref<101xi32>
  %number = arith.index_cast %i : index to i32
  memref.store %number, %line[%i] : memref<101xi32>
  memref.store %number, %line[%next] : memref<101xi32>
}
%x = memref.load %line[%c1] : memref<101xi32>
barrier_if %x  // finds: collective-order
//--- only an exact reduction is the same in any order
%end = arith.index_cast %argc : i32 to index
%zero = arith.constant 0.0 : f64
%totals:3 = scf.parallel (%i) = (%c0) to (%end) step (%c1) init (%k0, %k0, %zero) -> (i32, i32, f64) {
  %number = arith.index_cast %i : index to i32
  %real = arith.sitofp %number : i32 to f64
  scf.reduce(%number, %number, %real : i32, i32, f64) {
  ^bb0(%x: i32, %y: i32):
    %s = arith.addi %x, %y : i32
    scf.reduce.return %s : i32
  }, {
  ^bb0(%x: i32, %y: i32):
    scf.reduce.return %y : i32
  }, {
  ^bb0(%x: f64, %y: f64):
    %s = arith.addf %x, %y : f64
    scf.reduce.return %s : f64
  }
} {par.schedule = "dynamic"}
%exact = arith.addi %totals#0, %k0 : i32
barrier_if %exact
%last = arith.addi %totals#1, %k0 : i32
barrier_if %last  // finds: collective-order
spmd.allreduce(%world, %a, %a, %sum)
%rounded = arith.fptosi %totals#2 : f64 to i32
barrier_if %rounded  // finds: collective-order
//--- an address that threads exchange
%slot = memref.alloca() : memref<memref<1xi32>>
memref.store %a, %slot[] : memref<memref<1xi32>>
par.sections {
  %either = memref.load %slot[] : memref<memref<1xi32>>
  memref.store %rank, %either[%c0] : memref<1xi32>
}, {
  memref.store %b, %slot[] : memref<memref<1xi32>>  // finds: incomplete
}
//--- a task races with the next round of its loop
%v = memref.alloca() : memref<i32>
memref.store %k0, %v[] : memref<i32>
scf.for %i = %k0 to %argc step %k1 : i32 {
  %x = memref.load %v[] : memref<i32>
  barrier_if %x // finds: collective-order
  par.spawn { memref.store %k1, %v[] : memref<i32> }
}
//--- all iterations write one constant
%end = arith.index_cast %argc : i32 to index
memref.store %k0, %a[%c0] : memref<1xi32>
scf.parallel (%i) = (%c0) to (%end) step (%c1) { memref.store %k1, %a[%c0] : memref<1xi32> }
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x
//--- each iteration of a nest has its own element
%end = arith.index_cast %argc : i32 to index
%g = memref.alloc(%end, %end) : memref<?x?xi32>
scf.parallel (%i, %j) = (%c0, %c0) to (%end, %end) step (%c1, %c1) { %n = arith.index_cast %i : index to i32 memref.store %n, %g[%j, %i] : memref<?x?xi32> }
%x = memref.load %g[%c0, %c0] : memref<?x?xi32>
barrier_if %x
//--- a counter of the nest is not among the indices
%end = arith.index_cast %argc : i32 to index
%g = memref.alloc(%end, %end) : memref<?x?xi32>
scf.parallel (%i, %j) = (%c0, %c0) to (%end, %end) step (%c1, %c1) { %n = arith.index_cast %j : index to i32 memref.store %n, %g[%i, %i] : memref<?x?xi32> }
%x = memref.load %g[%c0, %c0] : memref<?x?xi32>
barrier_if %x // finds: collective-order
//--- each round makes a communicator for its task
scf.for %i = %k0 to %argc step %k1 : i32 {
  %d = spmd.commDup(%world)
  par.spawn { spmd.barrier(%d) spmd.commDestroy(%d) }
}
//--- a task does not overlap the other arm
scf.if %first { par.spawn { spmd.barrier(%world) } } else { spmd.barrier(%world) }
//--- a section ends the job
scf.if %first { par.sections { %e = arith.constant 1 : i32 spmd.abort(%world, %e) }, { } }
spmd.barrier(%world)
//--- a task overlaps the other arm of a later round
scf.for %i = %k0 to %argc step %k1 : i32 {
  %is_early = arith.cmpi slt, %i, %k1 : i32
  scf.if %is_early { par.spawn { spmd.barrier(%world) } } else { spmd.barrier(%world) }  // finds: collective-order  // finds: collective-order
}
//--- the tasks of a loop share a communicator that an outer round made
scf.for %i = %k0 to %argc step %k1 : i32 {
  %copy = spmd.commDup(%world)
  scf.for %j = %k0 to %argc step %k1 : i32 {
    par.spawn { spmd.barrier(%copy) }  // finds: collective-order
  }
}
//--- events give one process another order of two communicators
%copy = spmd.commDup(%world)
%turn = par.newEvent(%k0)
par.sections {
  scf.if %first { par.wait(%turn) }
  spmd.barrier(%world)
  scf.if %first { } else { par.signal(%turn) }
}, {
  scf.if %first { } else { par.wait(%turn) }  // notes: this thread may wait here
  spmd.barrier(%copy)  // finds: collective-order
  scf.if %first { par.signal(%turn) }
}
//--- an event serves as a lock, in a call
func.func @take(%token: !par.event) {
  par.wait(%token)
  return
}
// main
%copy = spmd.commDup(%world)
%token = par.newEvent(%k1)
par.barrier {
  par.spawn { func.call @take(%token) : (!par.event) -> () spmd.barrier(%world) par.signal(%token) }
  func.call @take(%token) : (!par.event) -> ()
  spmd.barrier(%copy)  // finds: collective-order
  par.signal(%token)
}
//--- only one of two threads waits
%copy = spmd.commDup(%world)
%turn = par.newEvent(%k0)
par.sections { spmd.barrier(%world) par.signal(%turn) }, { par.wait(%turn) spmd.barrier(%copy) }
//--- each thread passes the lock that the other holds in its collective
%copy = spmd.commDup(%world)
par.sections {
  par.atomic "left" { }
  par.atomic "right" { spmd.barrier(%world) }
}, {
  par.atomic "right" { }
  par.atomic "left" { spmd.barrier(%copy) }  // finds: collective-order
}
//--- locks that hold no other thread up
%copy = spmd.commDup(%world)
par.sections {
  par.atomic "short" { }
  par.atomic "right" { spmd.barrier(%world) }
}, {
  par.atomic "short" { }
  par.atomic "left" { spmd.barrier(%copy) }
}
//--- each thread polls for its turn
func.func @await(%turn: memref<1xi32>, %mine: i32) {
  %c0 = arith.constant 0 : index
  scf.while : () -> () {
    %now = par.atomic "turn" -> (i32) { %t = memref.load %turn[%c0] : memref<1xi32> scf.yield %t : i32 }
    %is_early = arith.cmpi ne, %now, %mine : i32
    scf.condition(%is_early)
  } do { scf.yield }
  return
}
// main
%copy = spmd.commDup(%world)
memref.store %parity, %a[%c0] : memref<1xi32>
par.sections {
  func.call @await(%a, %k0) : (memref<1xi32>, i32) -> ()
  spmd.barrier(%world)
  par.atomic "turn" { memref.store %k1, %a[%c0] : memref<1xi32> }
}, {
  func.call @await(%a, %k1) : (memref<1xi32>, i32) -> ()
  spmd.barrier(%copy)  // finds: collective-order
  par.atomic "turn" { memref.store %k0, %a[%c0] : memref<1xi32> }
}
