//--- a loop nest with an explicit mapping
func.func private @touch(%t: memref<?xi32>) { return }
// main
%me = arith.index_cast %rank : i32 to index
%many = arith.index_cast %argc : i32 to index
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.for %i = %c0 to %many step %c1 {
  %owner = task.owner %v[%i]
  %next = arith.addi %owner, %k1 : i32
  %place = arith.remsi %next, %size : i32
  task.submit @touch(readwrite %v[%i]) on %place
}
task.wait(%v)
task.free(%v)
//--- only the owner submits
func.func private @touch(%t: memref<?xi32>) { return }
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
%owner = task.owner %v[%c1]
%mine = arith.cmpi eq, %owner, %rank : i32
scf.if %mine {  // notes: may go different ways
  task.submit @touch(readwrite %v[%c1])  // finds: collective-order
}
//--- asking for an owner is no collective
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.if %first { %owner = task.owner %v[%c1] }
//--- each operation takes part
func.func private @zero(memref<?xi32>)
func.func private @add(memref<?xi32>, memref<?xi32>)
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.if %first { %u = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32> }  // finds: collective-order
spmd.barrier(%world)
scf.if %odd { task.reduction %v init @zero combine @add }  // finds: collective-order
spmd.barrier(%world)
scf.if %first { task.fetch %v[%c0] to %a }  // finds: collective-order
spmd.barrier(%world)
scf.if %odd { task.wait(%v) }  // finds: collective-order
spmd.barrier(%world)
scf.if %first { task.free(%v) }  // finds: collective-order
//--- the same tasks in both arms
func.func private @touch(%t: memref<?xi32>) { return }
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.if %first { task.submit @touch(readwrite %v[%c1]) } else { task.submit @touch(readwrite %v[%c1]) }
//--- arms that differ in one thing
func.func private @touch(%t: memref<?xi32>) { return }
func.func private @other(%t: memref<?xi32>) { return }
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
%u = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.if %first { task.submit @touch(readwrite %v[%c1]) } else { task.submit @other(readwrite %v[%c1]) }  // finds: collective-argument
scf.if %first { task.submit @touch(readwrite %v[%c1]) } else { task.submit @touch(commute %v[%c1]) }  // finds: collective-argument
scf.if %first { task.submit @touch(readwrite %v[%c1]) } else { task.submit @touch(readwrite %u[%c1]) }  // finds: collective-argument
scf.if %first { task.submit @touch(readwrite %v[%c1]) } else { task.submit @touch(readwrite %v[%c2]) }  // finds: collective-argument
scf.if %first { task.submit @touch(readwrite %v[%c1]) on %k0 } else { task.submit @touch(readwrite %v[%c1]) }  // finds: collective-argument
scf.if %first { task.free(%v) } else { task.free(%u) }  // finds: collective-argument
//--- creations that differ in one thing
// main
scf.if %first { %v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32> } else { %v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<f32> }  // finds: collective-argument
scf.if %first { %v = task.create(%world, %c8, %c2) cyclic(%c2) {tree = "flat"} : !task.vector<i32> } else { %v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32> }  // finds: collective-argument
scf.if %first { %v = task.create(%world, %c8, %c2) cyclic(%c2) {tree = "binomial"} : !task.vector<i32> } else { %v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32> }
//--- arguments from the rank
func.func private @touch(%t: memref<?xi32>) { return }
func.func private @scale(%x: f32, %t: memref<?xi32>) { return }
// main
%me = arith.index_cast %rank : i32 to index
%many = arith.index_cast %argc : i32 to index
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
%u = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
%x = arith.sitofp %rank : i32 to f32
%either = arith.select %odd, %v, %u : !task.vector<i32>
task.submit @touch(readwrite %v[%me])  // finds: collective-argument
task.submit @touch(readwrite %v[%c0]) on %rank  // finds: collective-argument
task.submit @scale(%x, readwrite %v[%c0])  // finds: collective-argument
task.submit @touch(readwrite %either[%c0])  // finds: collective-argument
task.fetch %v[%me] to %a  // finds: collective-argument
%long = task.create(%world, %me, %c2) cyclic(%c2) : !task.vector<i32>  // finds: collective-argument
%grid = task.create(%world, %c8, %c8, %c2, %c2) cyclic(%c1, %me) : !task.matrix<i32>  // finds: collective-argument
//--- rounds from the rank
func.func private @touch(%t: memref<?xi32>) { return }
// main
%me = arith.index_cast %rank : i32 to index
%many = arith.index_cast %argc : i32 to index
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.for %i = %c0 to %me step %c1 { task.submit @touch(readwrite %v[%c0]) }  // finds: collective-order
//--- tasks and other collectives have one order
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.if %first {
  task.wait(%v)  // finds: collective-order
  spmd.barrier(%world)
} else {
  spmd.barrier(%world)
  task.wait(%v)
}
//--- an owner function is followed
memref.global "private" @count : memref<i32> = dense<1>
func.func private @wrap(%i: index) -> i32 {
  %g = memref.get_global @count : memref<i32>
  %n = memref.load %g[] : memref<i32>
  %x = arith.index_cast %i : index to i32
  %r = arith.remsi %x, %n : i32
  return %r : i32
}
// main
%g = memref.get_global @count : memref<i32>
memref.store %size, %g[] : memref<i32>
%v = task.create(%world, %c8, %c2) owner @wrap() : !task.vector<i32>
memref.store %rank, %g[] : memref<i32>
%u = task.create(%world, %c8, %c2) owner @wrap() : !task.vector<i32>  // finds: collective-argument
//--- an owner function asks for the rank at one tile
func.func private @mine(%i: index, %j: index) -> i32 {
  %w = spmd.commWorld()
  %rank = spmd.getRankInComm(%w)
  %zero = arith.constant 0 : i32
  %same = arith.cmpi eq, %i, %j : index
  %r = arith.select %same, %zero, %rank : i32
  return %r : i32
}
// main
%v = task.create(%world, %c8, %c8, %c2, %c2) owner @mine() : !task.matrix<i32>  // finds: collective-argument
//--- an owner function remembers the rank for its next call
memref.global "private" @last : memref<i32> = dense<0>
func.func private @late(%i: index) -> i32 {
  %g = memref.get_global @last : memref<i32>
  %r = memref.load %g[] : memref<i32>
  %w = spmd.commWorld()
  %rank = spmd.getRankInComm(%w)
  memref.store %rank, %g[] : memref<i32>
  return %r : i32
}
// main
%v = task.create(%world, %c8, %c2) owner @late() : !task.vector<i32>  // finds: collective-argument
//--- an owner function without a body
func.func private @elsewhere(index) -> i32  // notes: of which nothing is known
// main
%v = task.create(%world, %c8, %c2) owner @elsewhere() : !task.vector<i32>  // finds: collective-argument
//--- a fetched tile is the same on all members
// main
%v = task.create(%world, %c8, %c1) cyclic(%c2) : !task.vector<i32>
task.fetch %v[%c0] to %a
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x
//--- a ragged tile leaves the rest as it was
// main
%v = task.create(%world, %c3, %c2) cyclic(%c2) : !task.vector<i32>
%m = memref.alloca() : memref<2xi32>
memref.store %rank, %m[%c1] : memref<2xi32>
task.fetch %v[%c1] to %m
%x = memref.load %m[%c1] : memref<2xi32>
barrier_if %x  // finds: collective-order
task.fetch %v[%c0] to %m
%y = memref.load %m[%c1] : memref<2xi32>
barrier_if %y
//--- a tile of any size, in new memory
// main
%me = arith.index_cast %rank : i32 to index
%many = arith.index_cast %argc : i32 to index
%v = task.create(%world, %many, %many, %many, %many) cyclic(%c1, %c1) : !task.matrix<i32>
%m = memref.alloc(%many, %many) : memref<?x?xi32>
task.fetch %v[%c0, %c0] to %m
%x = memref.load %m[%c1, %c2] : memref<?x?xi32>
barrier_if %x
//--- data of a part of the world
func.func private @touch(%t: memref<?xi32>) { return }
// main
%half = spmd.commSplit(%world, %parity, %rank)
%side = arith.index_cast %parity : i32 to index
%v = task.create(%half, %c8, %c1) cyclic(%c1) : !task.vector<i32>
task.submit @touch(readwrite %v[%side])
scf.if %odd { task.wait(%v) }
task.fetch %v[%c0] to %a
%x = memref.load %a[%c0] : memref<1xi32>
%set = arith.cmpi sgt, %x, %k0 : i32
scf.if %set { spmd.barrier(%half) }
barrier_if %x  // finds: collective-order
//--- data of one process
func.func private @touch(%t: memref<?xi32>) { return }
// main
%me = arith.index_cast %rank : i32 to index
%many = arith.index_cast %argc : i32 to index
%self = spmd.commSelf()
%v = task.create(%self, %c8, %c1) cyclic(%c1) : !task.vector<i32>
scf.if %first { task.submit @touch(readwrite %v[%me]) }
task.fetch %v[%c0] to %a
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
//--- data changes places in a loop that a fetch ends
func.func private @touch(%t: memref<?xi32>) { return }
func.func private @make(%w: !spmd.comm, %n: index) -> !task.vector<i32> {
  %v = task.create(%w, %n, %n) cyclic(%n) : !task.vector<i32>
  return %v : !task.vector<i32>
}
// main
%v = func.call @make(%world, %c1) : (!spmd.comm, index) -> !task.vector<i32>
%u = func.call @make(%world, %c1) : (!spmd.comm, index) -> !task.vector<i32>
%r:2 = scf.while (%old = %v, %new = %u) : (!task.vector<i32>, !task.vector<i32>) -> (!task.vector<i32>, !task.vector<i32>) {
  task.submit @touch(readwrite %new[%c0])
  task.fetch %new[%c0] to %a
  %x = memref.load %a[%c0] : memref<1xi32>
  %more = arith.cmpi sgt, %x, %k0 : i32
  spmd.barrier(%world)
  scf.condition(%more) %new, %old : !task.vector<i32>, !task.vector<i32>
} do {
^bb0(%p: !task.vector<i32>, %q: !task.vector<i32>):
  scf.yield %p, %q : !task.vector<i32>, !task.vector<i32>
}
task.free(%r#0)
task.free(%r#1)
//--- data in an array
// main
%me = arith.index_cast %rank : i32 to index
%many = arith.index_cast %argc : i32 to index
%all = memref.alloc(%many) : memref<?x!task.vector<i32>>
scf.for %i = %c0 to %many step %c1 {
  %v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
  memref.store %v, %all[%i] : memref<?x!task.vector<i32>>
}
scf.for %i = %c0 to %many step %c1 {
  %v = memref.load %all[%i] : memref<?x!task.vector<i32>>
  task.fetch %v[%c0] to %a
  %x = memref.load %a[%c0] : memref<1xi32>
  barrier_if %x
}
%own = memref.load %all[%me] : memref<?x!task.vector<i32>>
task.free(%own)  // finds: collective-argument
//--- data of either of two communicators
// main
%half = spmd.commSplit(%world, %parity, %rank)
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
%u = task.create(%half, %c8, %c1) cyclic(%c1) : !task.vector<i32>
%either = arith.select %odd, %v, %u : !task.vector<i32>
task.wait(%either)  // finds: collective-order
//--- a communicator that is null on some processes
// main
%none = arith.constant -1 : i32
%colour = arith.select %odd, %none, %k0 : i32
%evens = spmd.commSplit(%world, %colour, %rank)
%v = task.create(%evens, %c8, %c1) cyclic(%c1) : !task.vector<i32>  // finds: invalid-argument
//--- data goes to a function without a body
func.func private @library(!task.vector<i32>)
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
func.call @library(%v) : (!task.vector<i32>) -> ()  // finds: incomplete
//--- what a kernel writes elsewhere is a multi-value
memref.global "private" @done : memref<i32> = dense<0>
memref.global "private" @factor : memref<i32> = dense<3>
func.func private @count(%t: memref<?xi32>) {
  %f = memref.get_global @factor : memref<i32>
  %x = memref.load %f[] : memref<i32>
  %g = memref.get_global @done : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @count(readwrite %v[%c0])
task.wait(%v)
%f = memref.get_global @factor : memref<i32>
%g = memref.get_global @done : memref<i32>
%x = memref.load %f[] : memref<i32>
%y = memref.load %g[] : memref<i32>
barrier_if %x
barrier_if %y  // finds: collective-order
//--- a kernel writes through a pointer in a global
memref.global "private" @where : memref<memref<1xi32>> = uninitialized
func.func private @mark(%t: memref<?xi32>) {
  %g = memref.get_global @where : memref<memref<1xi32>>
  %m = memref.load %g[] : memref<memref<1xi32>>
  %c = arith.constant 0 : index
  %k = arith.constant 1 : i32
  memref.store %k, %m[%c] : memref<1xi32>
  return
}
// main
%g = memref.get_global @where : memref<memref<1xi32>>
memref.store %a, %g[] : memref<memref<1xi32>>
memref.store %k0, %a[%c0] : memref<1xi32>
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @mark(readwrite %v[%c0])
task.wait(%v)
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
//--- a kernel draws random numbers
func.func private @rand() -> i32
func.func private @draw(%t: memref<?xi32>) {
  %x = func.call @rand() : () -> i32
  return
}
// main
%x = func.call @rand() : () -> i32
barrier_if %x
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @draw(readwrite %v[%c0])
task.wait(%v)
%y = func.call @rand() : () -> i32
barrier_if %y  // finds: collective-order
//--- two threads submit at once
func.func private @touch(%t: memref<?xi32>) { return }
// main
%me = arith.index_cast %rank : i32 to index
%many = arith.index_cast %argc : i32 to index
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
scf.parallel (%i) = (%c0) to (%many) step (%c1) {
  task.submit @touch(readwrite %v[%i])  // finds: collective-order
  scf.reduce
}
//--- a kernel communicates, submits or exits
func.func private @exit(i32)
func.func private @meet() {
  %w = spmd.commWorld()
  spmd.barrier(%w)
  return
}
func.func private @talk(%t: memref<?xi32>) {
  func.call @meet() : () -> ()  // finds: collective-order
  return
}
func.func private @nest(%t: memref<?xi32>) {
  %w = spmd.commSelf()
  %c = arith.constant 1 : index
  %v = task.create(%w, %c, %c) cyclic(%c) : !task.vector<i32>  // finds: collective-order
  return
}
func.func private @leave(%i: index) -> i32 {
  %k = arith.constant 0 : i32
  func.call @exit(%k) : (i32) -> ()  // finds: collective-order
  return %k : i32
}
// main
%v = task.create(%world, %c8, %c2) owner @leave() : !task.vector<i32>
task.submit @talk(readwrite %v[%c0])  // notes: names 'talk' here
task.submit @nest(readwrite %v[%c0])
//--- a write through a view, a pointer and a call
func.func private @set(%p: !llvm.ptr) {
  %k = arith.constant 1 : i32
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %k, %q : i32, !llvm.ptr  // finds: invalid-argument
  return
}
func.func private @outer(%t: memref<?xi32>) {
  %two = memref.cast %t : memref<?xi32> to memref<2xi32>
  %p = "polygeist.memref2pointer"(%two) : (memref<2xi32>) -> !llvm.ptr
  func.call @set(%p) : (!llvm.ptr) -> ()
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @outer(readwrite %v[%c0])
task.submit @outer(read %v[%c0]) on %k0  // notes: gives it the tile here
//--- a helper that returns its argument keeps tiles apart
func.func private @next(%p: !llvm.ptr) -> !llvm.ptr {
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
  return %q : !llvm.ptr
}
func.func private @copy(%from: !llvm.ptr, %to: !llvm.ptr) {
  %p = func.call @next(%from) : (!llvm.ptr) -> !llvm.ptr
  %q = func.call @next(%to) : (!llvm.ptr) -> !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.store %x, %q : i32, !llvm.ptr  // finds: invalid-argument
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @copy(read %v[%c0], readwrite %v[%c1])
task.submit @copy(readwrite %v[%c0], read %v[%c1])  // notes: gives it the tile here
//--- tiles change places in a loop
func.func private @swap(%n: index, %a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%from = %a, %to = %b) -> (memref<?xi32>, memref<?xi32>) {
    memref.copy %from, %to : memref<?xi32> to memref<?xi32>  // finds: invalid-argument
    scf.yield %to, %from : memref<?xi32>, memref<?xi32>
  }
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @swap(%c2, read %v[%c0], readwrite %v[%c1])
//--- a tile in a local variable
func.func private @table(%i: index, %t: memref<?xi32>) {
  %slots = memref.alloca() : memref<2xmemref<?xi32>>
  memref.store %t, %slots[%i] : memref<2xmemref<?xi32>>
  %m = memref.load %slots[%i] : memref<2xmemref<?xi32>>
  %k = arith.constant 1 : i32
  memref.store %k, %m[%i] : memref<?xi32>  // finds: invalid-argument
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @table(%c0, readwrite %v[%c0])
task.submit @table(%c0, read %v[%c0]) on %k0
//--- a tile is kept or freed
memref.global "private" @kept : memref<memref<?xi32>> = uninitialized
func.func private @free(!llvm.ptr)
func.func private @keep(%t: memref<?xi32>) {
  %g = memref.get_global @kept : memref<memref<?xi32>>
  memref.store %t, %g[] : memref<memref<?xi32>>  // finds: invalid-argument
  return
}
func.func private @drop(%t: memref<?xi32>, %p: !llvm.ptr) {
  memref.dealloc %t : memref<?xi32>  // finds: invalid-argument
  func.call @free(%p) : (!llvm.ptr) -> ()  // finds: invalid-argument
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @keep(readwrite %v[%c0])
task.submit @drop(readwrite %v[%c0], readwrite %v[%c1])
//--- a tile that is only written
func.func private @add(%t: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %t, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %t[%i] : memref<?xi32>  // finds: invalid-argument
    %y = arith.addi %x, %x : i32
    memref.store %y, %t[%i] : memref<?xi32>
  }
  return
}
func.func private @prefix(%t: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %n = memref.dim %t, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %total = scf.for %j = %c0 to %i step %c1 iter_args(%s = %k1) -> i32 {
      %x = memref.load %t[%j] : memref<?xi32>
      %y = arith.addi %x, %s : i32
      scf.yield %y : i32
    }
    memref.store %total, %t[%i] : memref<?xi32>
  }
  return
}
func.func private @touch(%t: memref<?xi32>) { return }
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @add(write %v[%c0])
task.submit @prefix(write %v[%c0])
task.submit @touch(write %v[%c0])  // finds: invalid-argument
//--- combine changes its second tile
func.func private @zero(memref<?xi32>)
func.func private @backwards(%into: memref<?xi32>, %from: memref<?xi32>) {
  memref.copy %into, %from : memref<?xi32> to memref<?xi32>  // finds: invalid-argument
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.reduction %v init @zero combine @backwards
//--- kernels from a library
func.func private @cblas_daxpy(i32, f64, !llvm.ptr, i32, !llvm.ptr, i32)
func.func private @unheard_of(!llvm.ptr)
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<f64>
%x = arith.constant 2.0 : f64
task.submit @cblas_daxpy(%k2, %x, read %v[%c0], %k1, readwrite %v[%c1], %k1)
task.submit @cblas_daxpy(%k2, %x, readwrite %v[%c0], %k1, read %v[%c1], %k1)  // finds: invalid-argument
task.submit @unheard_of(read %v[%c0]) on %k0
//--- a tile's address as a number
func.func private @hide(%p: !llvm.ptr, %t: memref<?xi32>) {
  %x = llvm.ptrtoint %p : !llvm.ptr to i64  // finds: invalid-argument
  %y = builtin.unrealized_conversion_cast %t : memref<?xi32> to i64  // finds: invalid-argument
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @hide(read %v[%c0], read %v[%c1]) on %k0
//--- a kernel hands out a function that communicates
func.func private @library(() -> ())
func.func private @meet() {
  %w = spmd.commWorld()
  spmd.barrier(%w)
  return
}
func.func private @delegate(%t: memref<?xi32>) {
  %f = func.constant @meet : () -> ()  // finds: incomplete
  func.call @library(%f) : (() -> ()) -> ()
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c2) : !task.vector<i32>
task.submit @delegate(readwrite %v[%c0])
