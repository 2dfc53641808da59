//--- only one process calls it
%several = arith.cmpi sgt, %size, %k1 : i32
scf.if [[%first|%several]] {
  spmd.barrier(%world)  // finds: error 2
}
//--- the branches call different collectives
scf.if %first {
  spmd.allreduce(%world, %a, %b, %sum)  // finds: error 2
} else {
  [[spmd.scan|spmd.allreduce]](%world, %a, %b, %sum)
}
//--- the same collectives in another order
scf.if %first {
  spmd.barrier(%world)  // finds: error 2
  spmd.bcast(%world, %a, %a, %k0)
} else {
  [[|spmd.barrier(%world)]]
  spmd.bcast(%world, %a, %a, %k0)
  [[spmd.barrier(%world)|]]
}
//--- the trip count differs
%trips = arith.index_cast [[%rank|%size]] : i32 to index
scf.for %i = %c0 to %trips step %c1 {
  spmd.barrier(%world)  // finds: error 2
}
//--- a blocking collective does not match a non-blocking one
scf.if %first {
  [[|%started =]] spmd.barrier(%world) [[|{isBlocking = false}]]  // finds: error 2
  [[|spmd.wait(%started)]]
} else {
  %request = spmd.barrier(%world) {isBlocking = false}
  spmd.wait(%request)
}
//--- a count of 0 still takes part
scf.if %first {
  spmd.bcast(%world, %a, %a, %n0, %i32, %k0)  // finds: error 2
} else {
  [[|spmd.bcast(%world, %a, %a, %n0, %i32, %k0)]]
}
//--- a split is a collective, also for those that join nothing
scf.if %first {
  %alone = spmd.commSplit(%world, %k0, %k0)  // finds: error 2
  spmd.commDestroy(%alone)
} else {
  [[|%none = spmd.commSplit(%world, %any, %k0)]]
}
//--- a branch on the colour suits only the new communicator
%half = spmd.commSplit(%world, %parity, %rank)
scf.if %odd {
  spmd.barrier([[%world|%half]])  // finds: error 2
}
[[|spmd.commDestroy(%half)]]
//--- only many processes show it
%limit = arith.constant 40 : i32
%fits = arith.cmpi slt, [[%rank|%size]], %limit : i32
scf.if %fits {
  spmd.barrier(%world)  // finds: error 41
}
//--- a scan's result differs, and an allreduce's does not
[[spmd.scan|spmd.allreduce]](%world, %a, %b, %sum)
%x = memref.load %b[%c0] : memref<1xi32>
barrier_if %x  // finds: error 2
//--- a process that ends the job need not match
func.func private @exit(i32)
// main
scf.if %second {
  [[spmd.finalize()|]]
  func.call @exit(%k1) : (i32) -> ()
}
spmd.barrier(%world)  // finds: error 2
//--- an unknown function's result gives no witness
func.func private @mystery() -> i32
// main
%answer = func.call @mystery() : () -> i32
memref.store %answer, %a[%c0] : memref<1xi32>
[[|spmd.bcast(%world, %a, %a, %k0)]]
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: warning
//--- symmetric memory is freed when a local count of references reaches 0
%frame = spmd.malloc(%world, %n4) : memref<?xi32>
[[|spmd.allreduce(%world, %a, %a, %max)]]
%references = memref.load %a[%c0] : memref<1xi32>
%is_unused = arith.cmpi eq, %references, %k0 : i32
scf.if %is_unused {
  spmd.free(%world, %frame)  // finds: error 2
}
//--- variants of a collective do not match
scf.if %first {
  spmd.barrier(%world) {variant = "MPI_File_sync"}  // finds: error 2
} else {
  spmd.barrier(%world) {variant = "[[MPI_File_close|MPI_File_sync]]"}
}
//--- two sections on one communicator
%copy = spmd.commDup(%world)
par.sections {
  spmd.barrier(%world)
}, {
  spmd.barrier([[%world|%copy]])  // finds: error 2
}
spmd.commDestroy(%copy)
//--- a collective in a parallel loop
[[scf.parallel (%i) = (%c0) to (%c2) step (%c1)|scf.for %i = %c0 to %c2 step %c1]] {
  spmd.barrier(%world)  // finds: error 2
}
//--- a task beside its spawner
par.barrier {
  par.spawn {
    spmd.barrier(%world)  // finds: error 2
  }
  [[spmd.barrier(%world)|]]
}
spmd.barrier(%world)
//--- sections take a lock in either order
par.sections {
  par.atomic "mpi" {
    spmd.barrier(%world)  // finds: error 2
  }
}, {
  par.atomic "mpi" { spmd.allreduce(%world, %a, %b, %sum) }
} [[|{par.schedule = "speculative"}]]
//--- only the owner of a tile submits its task
func.func private @touch(%t: memref<?xi32>) { return }
// main
%v = task.create(%world, %c8, %c2) cyclic(%c1) : !task.vector<i32>
%owner = task.owner %v[%c0]
%mine = arith.cmpi eq, %owner, [[%rank|%k0]] : i32
scf.if %mine { task.submit @touch(readwrite %v[%c0]) }  // finds: error 2
task.free(%v)
//--- a kernel calls a collective
func.func private @talk(%t: memref<?xi32>) {
  %w = spmd.commWorld()
  [[spmd.barrier(%w)|]]  // finds: error 1
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c1) : !task.vector<i32>
task.submit @talk(readwrite %v[%c0])
task.free(%v)
//--- a branch on a fetched tile
func.func private @sign(%t: memref<?xi32>) {
  %w = spmd.commWorld()
  %r = spmd.getRankInComm(%w)
  %c = arith.constant 0 : index
  memref.store %r, %t[%c] : memref<?xi32>
  return
}
// main
%v = task.create(%world, %c1, %c1) cyclic(%c1) : !task.vector<i32>
task.submit @sign(write %v[%c0]) on %last
task.fetch %v[%c0] to [[%b|%a]]
task.free(%v)
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: error 2

//--- an error in a wrapper leaves the warning about its other caller
func.func private @meet(%comm: !spmd.comm) {
  spmd.barrier(%comm)  // finds: error 2  // finds: warning
  return
}
// main
%square = arith.muli [[%rank, %rank|%size, %size]] : i32
%never = arith.cmpi eq, %square, %k2 : i32
scf.if %never { func.call @meet(%world) : (!spmd.comm) -> () }
spmd.allreduce(%world, %a, %b, %sum)
%many = arith.cmpi sgt, [[%rank|%size]], %k0 : i32
scf.if %many { func.call @meet(%world) : (!spmd.comm) -> () }
