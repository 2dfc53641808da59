!vector = !task.vector<i32>
!tile = memref<?xi32>
func.func private @set(%t: !tile, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = memref.dim %t, %c0 : !tile
  scf.for %i = %c0 to %length step %c1 {
    memref.store %x, %t[%i] : !tile
  }
  return
}
func.func private @zero(%t: !tile) {
  %k0 = arith.constant 0 : i32
  call @set(%t, %k0) : (!tile, i32) -> ()
  return
}
// These two look at the first element only.
func.func private @increase(%t: !tile, %x: i32) {
  %c0 = arith.constant 0 : index
  %old = memref.load %t[%c0] : !tile
  %new = arith.addi %old, %x : i32
  memref.store %new, %t[%c0] : !tile
  return
}
func.func private @add(%into: !tile, %from: !tile) {
  %c0 = arith.constant 0 : index
  %x = memref.load %from[%c0] : !tile
  call @increase(%into, %x) : (!tile, i32) -> ()
  return
}
// Prints the rank and the first element.
func.func private @show(%t: !tile) {
  %c0 = arith.constant 0 : index
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %x = memref.load %t[%c0] : !tile
  printf.print_format "{}:{} ", %rank : i32, %x : i32
  return
}
func.func private @constant(%i: index, %rank: i32) -> i32 {
  return %rank : i32
}
//--- a task runs on the owner of what it changes, or on the rank that is named | 3
// prints: 0:0 1:7 2:7
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @show(readwrite %v[%c0])
task.submit @set(write %v[%c1], %k7)
task.submit @show(commute %v[%c1])
task.submit @show(read %v[%c1]) on %k2
task.free(%v)
//--- each contributing process has one partial result, which is combined before the next use | 4
// prints: init init 0:15 init 0:16
func.func private @announce(%t: !tile) {
  printf.print_format "init "
  call @zero(%t) : (!tile) -> ()
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.reduction %v init @announce combine @add
task.submit @set(write %v[%c0], %k9)
task.submit @increase(reduce %v[%c0], %k1) on %k1
task.submit @increase(reduce %v[%c0], %k2) on %k3
task.submit @increase(reduce %v[%c0], %k3) on %k1
task.submit @show(read %v[%c0]) on %k0
task.submit @increase(reduce %v[%c0], %k1) on %k1
task.wait(%v)
task.submit @show(read %v[%c0]) on %k0
//--- the owner reduces into the tile itself, unless the task reads that too | 2
// prints: 0:9 0:0 0:18
func.func private @show_and_add(%into: !tile, %from: !tile) {
  call @show(%into) : (!tile) -> ()
  call @add(%into, %from) : (!tile, !tile) -> ()
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.reduction %v init @zero combine @add
task.submit @set(write %v[%c0], %k9)
task.submit @show(reduce %v[%c0])
task.submit @show_and_add(reduce %v[%c0], read %v[%c0])
task.submit @show(read %v[%c0]) on %k0
//--- a ragged tile is fetched to the corner of a memref on every process | 4
// prints: 3 5 5 9 9
func.func private @mark(%t: memref<?x?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %x, %t[%c0, %c0] : memref<?x?xi32>
  memref.store %x, %t[%c1, %c0] : memref<?x?xi32>
  return
}
// main
%m = task.create(%world, %c5, %c4, %c3, %c3) cyclic(%c2, %c2) : !task.matrix<i32>
task.submit @mark(write %m[%c1, %c1], %k5)
%copy = memref.alloca() : memref<3x3xi32>
memref.store %k9, %copy[%c0, %c1] : memref<3x3xi32>
memref.store %k9, %copy[%c2, %c0] : memref<3x3xi32>
task.fetch %m[%c1, %c1] to %copy
%is_second = arith.cmpi eq, %rank, %k1 : i32
scf.if %is_second {
  %owner = task.owner %m[%c1, %c1]
  %top = memref.load %copy[%c0, %c0] : memref<3x3xi32>
  %below = memref.load %copy[%c1, %c0] : memref<3x3xi32>
  %beside = memref.load %copy[%c0, %c1] : memref<3x3xi32>
  %beyond = memref.load %copy[%c2, %c0] : memref<3x3xi32>
  printf.print_format "{} {} {} {} {}", %owner : i32, %top : i32, %below : i32, %beside : i32,
    %beyond : i32
}
//--- a submission does not wait for the others | 2
// prints: 1:0
scf.if %odd { spmd.recv(%world, %a, %k0, %k0) }
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @show(readwrite %v[%c1])
scf.if %first { spmd.send(%world, %a, %k1, %k0) }
//--- a function gives the owners, as ranks of the data's communicator | 4
// prints: 2:0 3:0
%half = spmd.commSplit(%world, %parity, %rank)
%v = task.create(%half, %c4, %c2) owner @constant(%k1) : !vector
task.submit @show(readwrite %v[%c0])
task.free(%v)
spmd.commDestroy(%half)
//--- a tile that is passed twice is one piece of memory | 2
// prints: 0:8
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @set(write %v[%c0], %k4)
task.submit @add(readwrite %v[%c0], read %v[%c0])
task.submit @show(readwrite %v[%c0])
//--- a process runs a task while its threads wait | 2
// prints: 0:0
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
par.sections {
  scf.if %odd { spmd.recv(%world, %a, %k0, %k0) }
  task.submit @show(readwrite %v[%c0])
  scf.yield
}, {
  scf.if %first { spmd.send(%world, %a, %k1, %k0) }
  scf.yield
}
task.free(%v)
//--- a wait may wait for any member | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
scf.if %odd {
  spmd.recv(%world, %a, %k0, %k0) // fails: deadlock: waits for ever
}
task.wait(%v)
scf.if %first { spmd.send(%world, %a, %k1, %k0) }
//--- one member submits more | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
scf.if %first {
  task.submit @zero(write %v[%c0]) // fails: collective-order: task.submit is reached by rank 0 but not by rank 1
}
task.free(%v)
//--- one member submits more, and nothing waits for it | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
scf.if %odd {
  task.submit @zero(write %v[%c0]) // fails: collective-order: task.submit is reached by rank 1 but not by rank 0
}
//--- kernels differ | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
scf.if %first {
  task.submit @zero(readwrite %v[%c0]) // fails: collective-argument: kernel 'zero' on rank 0 but 'show' on rank 1
} else {
  task.submit @show(readwrite %v[%c0])
}
//--- modes differ | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
scf.if %first {
  task.submit @zero(write %v[%c0]) // fails: collective-argument: mode write on rank 0 but commute
} else {
  task.submit @zero(commute %v[%c0])
}
//--- trees differ | 2
scf.if %first {
  %v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector // fails: collective-argument: tree binomial on rank 0 but chain
} else {
  %v = task.create(%world, %c4, %c2) cyclic(%c2) {tree = "chain"} : !vector
}
//--- data differ | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
%w = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
scf.if %first {
  task.wait(%v) // fails: collective-argument: gets the data made in line
} else {
  task.wait(%w)
}
//--- reductions differ | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
scf.if %first {
  task.reduction %v init @zero combine @add // fails: collective-argument: init function 'zero'
} else {
  task.reduction %v init @show combine @add
}
//--- tiles differ | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
%i = arith.index_cast %rank : i32 to index
task.submit @zero(write %v[%i]) // fails: collective-argument: tile [0] on rank 0 but [1] on rank 1
//--- ranks differ | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @zero(write %v[%c0]) on %rank // fails: collective-argument: rank 0 on rank 0 but 1 on rank 1
//--- numbers differ | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @set(write %v[%c0], %rank) // fails: collective-argument: value 0 on rank 0 but 1 on rank 1
//--- sizes differ | 2
%i = arith.index_cast %rank : i32 to index
%n = arith.addi %i, %c4 : index
%v = task.create(%world, %n, %c2) cyclic(%c2) : !vector // fails: collective-argument: size 4 on rank 0 but 5
//--- owners differ | 2
func.func private @myself(%i: index) -> i32 {
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  return %rank : i32
}
// main
%v = task.create(%world, %c4, %c2) owner @myself() : !vector // fails: collective-argument: owner 0 on rank 0 but 1
//--- an index is out of range | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @zero(write %v[%c2]) // fails: invalid-argument: tile index 2 to task.submit, which is above 1
//--- a tile is empty | 2
%v = task.create(%world, %c4, %c0) cyclic(%c2) : !vector // fails: invalid-argument: tile size 0
//--- the grid is too large | 3
%m = task.create(%world, %c4, %c4, %c2, %c2) cyclic(%c2, %c2) : !task.matrix<f32> // fails: invalid-argument: a grid that gives the tile [1, 1] to rank 3
//--- an owner is out of range | 2
%v = task.create(%world, %c4, %c2) owner @constant(%k2) : !vector // fails: invalid-argument: the tile [0] to rank 2
//--- a rank is out of range | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @zero(write %v[%c0]) on %k2 // fails: invalid-argument: above the last rank, 1
//--- tiles are of different communicators | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
%other = spmd.commSplit(%world, %k0, %rank)
%w = task.create(%other, %c4, %c2) cyclic(%c2) : !vector
task.submit @add(readwrite %v[%c0], read %w[%c0]) // fails: invalid-argument: different communicators
//--- data is used after it is freed | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.free(%v)
task.submit @zero(write %v[%c0]) // fails: invalid-argument: a freed matrix or vector
//--- a reduction has no functions | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @increase(reduce %v[%c0], %k1) // fails: invalid-argument: no task.reduction
//--- a memref is too small for a tile | 2
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.fetch %v[%c0] to %a // fails: invalid-argument: it has 1 elements, and the tile [0] has 2
//--- a kernel writes a tile that it may only read | 2
func.func private @kernel(%t: !tile) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  memref.store %k1, %t[%c0] : !tile // fails: invalid-argument: rank 1 runs 'kernel', which writes to its parameter 1, the 'read' tile [0]
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(read %v[%c0]) on %k1
//--- a kernel reads what it has not set | 2
func.func private @kernel(%t: !tile) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %x = memref.load %t[%c0] : !tile // fails: invalid-argument: reads an element that it has not set
  call @set(%t, %x) : (!tile, i32) -> ()
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(write %v[%c0])
//--- a kernel leaves a part unset | 2
func.func private @kernel(%t: !tile) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  memref.store %k1, %t[%c0] : !tile
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(write %v[%c0]) // fails: invalid-argument: does not set all of its parameter 1
//--- a kernel communicates | 2
func.func private @kernel(%t: !tile) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %world = spmd.commWorld()
  spmd.barrier(%world) // fails: collective-order: must not communicate
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(readwrite %v[%c0])
//--- a kernel uses tasks | 2
func.func private @kernel(%t: !tile) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %c1 = arith.constant 1 : index
  %self = spmd.commSelf()
  %w = task.create(%self, %c1, %c1) cyclic(%c1) : !vector // fails: collective-order: must not communicate or use tasks
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(readwrite %v[%c0])
//--- a kernel frees its tile | 2
func.func private @kernel(%t: !tile) {
  memref.dealloc %t : !tile // fails: invalid-argument: frees a tile
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(readwrite %v[%c0])
//--- a kernel ends its process | 2
func.func private @exit(i32)
func.func private @kernel(%t: !tile) {
  %k0 = arith.constant 0 : i32
  call @exit(%k0) : (i32) -> () // fails: collective-order: ends in 'kernel'
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(readwrite %v[%c0])
//--- a routine of BLAS is a kernel | 2
// prints: 18
func.func private @cblas_dsyrk(i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, f64, !llvm.ptr, i32)
func.func private @put(%t: !llvm.ptr, %x: f64) {
  llvm.store %x, %t : f64, !llvm.ptr
  return
}
// main
%by_rows = arith.constant 101 : i32
%lower = arith.constant 122 : i32
%as_is = arith.constant 111 : i32
%zero = arith.constant 0.0 : f64
%two = arith.constant 2.0 : f64
%three = arith.constant 3.0 : f64
%m = task.create(%world, %c2, %c1, %c1, %c1) cyclic(%c2, %c1) : !task.matrix<f64>
task.submit @put(write %m[%c0, %c0], %three)
task.submit @cblas_dsyrk(%by_rows, %lower, %as_is, %k1, %k1, %two, read %m[%c0, %c0], %k1, %zero,
                         write %m[%c1, %c0], %k1)
%copy = memref.alloca() : memref<1x1xf64>
task.fetch %m[%c1, %c0] to %copy
%x = memref.load %copy[%c0, %c0] : memref<1x1xf64>
scf.if %first { printf.print_format "{}", %x : f64 }
//--- a kernel has threads and locks while its process waits | 2
// prints: 0:4
func.func private @kernel(%t: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
    par.atomic "sum" {
      func.call @increase(%t, %k1) : (!tile, i32) -> ()
    }
  }
  par.sections {
    func.call @increase(%t, %k1) : (!tile, i32) -> ()
    scf.yield
  }, {
    scf.yield
  }
  return
}
// main
scf.if %odd { spmd.recv(%world, %a, %k0, %k0) }
%v = task.create(%world, %c4, %c2) cyclic(%c2) : !vector
task.submit @kernel(readwrite %v[%c0])
task.submit @show(readwrite %v[%c0])
scf.if %first { spmd.send(%world, %a, %k1, %k0) }
task.free(%v)
//--- a kernel uses the tile of an earlier task | 1
llvm.mlir.global internal @kept() : !llvm.ptr {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.return %null : !llvm.ptr
}
func.func private @keep(%t: !llvm.ptr) {
  %at = llvm.mlir.addressof @kept : !llvm.ptr
  llvm.store %t, %at : !llvm.ptr, !llvm.ptr
  return
}
func.func private @reuse(%t: !llvm.ptr) {
  %at = llvm.mlir.addressof @kept : !llvm.ptr
  %old = llvm.load %at : !llvm.ptr -> !llvm.ptr
  %x = llvm.load %old : !llvm.ptr -> i32 // fails: invalid-argument: after its task has ended
  llvm.store %x, %t : i32, !llvm.ptr
  return
}
// main
%v = task.create(%world, %c4, %c2) cyclic(%c1) : !vector
task.submit @keep(readwrite %v[%c0])
task.submit @reuse(readwrite %v[%c1])
