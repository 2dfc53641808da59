//--- a destination past the last rank
%inside = arith.cmpi slt, %above, %size : i32
%to = arith.select %inside, %above, [[%above|%nobody]] : i32
%from = arith.select %first, %nobody, %left : i32
spmd.sendrecv(%world, %a, %n1, %i32, %to, %k0, %b, %n1, %i32, %from, %k0)  // finds: error 1
//--- any source is no destination
spmd.send(%world, %a, [[%any|%nobody]], %k0)  // finds: error 1
//--- a negative source
%minus = arith.constant [[-3|-2]] : i32
spmd.recv(%world, %b, %minus, %k0)  // finds: error 1
//--- a rank of the world in a smaller communicator
%half = spmd.commSplit(%world, %parity, %rank)
%inner = spmd.getRankInComm(%half)
spmd.sendrecv(%half, %a, %n1, %i32, [[%rank|%inner]], %k0, %b, %n1, %i32, %any, %k0)  // finds: error 2
spmd.commDestroy(%half)
//--- a root past the last rank
spmd.bcast(%world, %a, %a, [[%size|%last]])  // finds: error 1
//--- a negative root
spmd.reduce(%world, %a, %b, %sum, [[%any|%k0]])  // finds: error 1
//--- any tag is for receives only
spmd.sendrecv(%world, %a, %n1, %i32, %right, [[%any|%k9]], %b, %n1, %i32, %left, %any)  // finds: error 1
//--- a negative tag
spmd.sendrecv(%world, %a, %n1, %i32, %right, %k0, %b, %n1, %i32, %left, [[%nobody|%any]])  // finds: error 1
//--- a negative count
%count = arith.constant [[-1|0]] : i64
spmd.bcast(%world, %a, %a, %count, %i32, %k0)  // finds: error 1
//--- a split leaves some with the null communicator
%colour = arith.select %odd, %any, %k0 : i32
%evens = spmd.commSplit(%world, %colour, %rank)
%is_null = spmd.commIsNull(%evens)
[[%x = spmd.getRankInComm(%evens)|]]  // finds: error 2
scf.if %is_null {
} else {
  %y = spmd.getRankInComm(%evens)
  spmd.commDestroy(%evens)
}
//--- a freed communicator
%copy = spmd.commDup(%world)
spmd.commDestroy(%copy)
spmd.barrier([[%copy|%world]])  // finds: error 1
//--- a communicator is freed twice
%one = spmd.commDup(%world)
%two = spmd.commDup(%world)
spmd.commDestroy(%one)
spmd.commDestroy([[%one|%two]])  // finds: error 1
//--- the world cannot be freed
[[|%copy = spmd.commDup(%world)]]
spmd.commDestroy([[%world|%copy]])  // finds: error 1
//--- a send buffer is too small
%request = spmd.send(%world, [[%a|%wide]], %n2, %i32, %right, %k0) {isBlocking = false}  // finds: error 1
spmd.recv(%world, %room, %left, %k0)
spmd.wait(%request)
//--- a receive buffer is too small
spmd.allreduce(%world, %wide, [[%b|%room]], %n4, %i32, %sum)  // finds: error 1
//--- a gather has room for four processes
%length = arith.index_cast %size : i32 to index
%all = memref.alloc([[%c4|%length]]) : memref<?xi32>
spmd.allgather(%world, %a, %n1, %i32, %all, %n1, %i32)  // finds: error 5
memref.dealloc %all : memref<?xi32>
//--- only the root needs room | --np=3
%length = arith.select %first, %c3, %c0 : index
%all = memref.alloc(%length) : memref<?xi32>
spmd.gather(%world, %a, %n1, %i32, %all, %n1, %i32, [[%k1|%k0]])  // finds: error 3
memref.dealloc %all : memref<?xi32>
//--- a null buffer may hold no elements
%null = llvm.mlir.zero : !llvm.ptr
spmd.bcast(%world, %null, %null, [[%n1|%n0]], %i32, %k0)  // finds: error 1
//--- a freed buffer
%heap = memref.alloc() : memref<1xi32>
memref.dealloc %heap : memref<1xi32>
spmd.allreduce(%world, %a, [[%heap|%b]], %sum)  // finds: error 1
//--- buffers overlap without being in place
%low = memref.subview %wide[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
%high = memref.subview %wide[ [[1|2]] ] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: [[1|2]]>>
spmd.allreduce(%world, %low, %high, %sum)  // finds: error 1
//--- private memory is freed as symmetric
%memory = [[memref.alloc(%c1)|spmd.malloc(%world, %n4)]] : memref<?xi32>
spmd.free(%world, %memory)  // finds: error 1
//--- a collective of SHMEM on memory that is not symmetric
module attributes {spmd.models = ["shmem"]} {
  func.func @main() {
    %one = arith.constant 1 : index
    %zero = arith.constant 0 : index
    %bytes = arith.constant 4 : i64
    spmd.init()
    %world = spmd.commWorld()
    %rank = spmd.getRankInComm(%world)
    %private = memref.alloc(%one) : memref<?xi32>
    %source = spmd.malloc(%world, %bytes) : memref<?xi32>
    %target = spmd.malloc(%world, %bytes) : memref<?xi32>
    memref.store %rank, %source[%zero] : memref<?xi32>
    %sum = spmd.constReduceOp() {stringAttr = "SUM"}
    spmd.allreduce(%world, %source, [[%private|%target]], %sum)  // finds: error 1
    spmd.free(%world, %target)
    spmd.free(%world, %source)
    spmd.finalize()
    return
  }
}
//--- symmetric memory is freed twice
%one = spmd.malloc(%world, %n4) : memref<?xi32>
%two = spmd.malloc(%world, %n4) : memref<?xi32>
spmd.free(%world, %one)
spmd.free(%world, [[%one|%two]])  // finds: error 1
//--- a communicator that was never set
%slot = memref.alloca() : memref<1x!spmd.comm>
[[|memref.store %world, %slot[%c0] : memref<1x!spmd.comm>]]
%comm = memref.load %slot[%c0] : memref<1x!spmd.comm>
%x = spmd.getRankInComm(%comm)  // finds: error 1
//--- more requests than their array holds
%requests = memref.alloca() : memref<1x!spmd.req>
%statuses = memref.alloca() : memref<2x!spmd.status>
%null = spmd.reqNull()
memref.store %null, %requests[%c0] : memref<1x!spmd.req>
spmd.waitAll([[%k2|%k1]], %requests, %statuses)  // finds: error 1
//--- more statuses than their array holds
%requests = memref.alloca() : memref<2x!spmd.req>
%statuses = memref.alloca() : memref<1x!spmd.status>
%null = spmd.reqNull()
memref.store %null, %requests[%c0] : memref<2x!spmd.req>
memref.store %null, %requests[%c1] : memref<2x!spmd.req>
spmd.waitAll([[%k2|%k1]], %requests, %statuses)  // finds: error 1
//--- a process that a split left out frees its null communicator
%colour = arith.select %odd, %any, %k0 : i32
%comm = spmd.commSplit(%world, %colour, %rank)
%outside = spmd.commIsNull(%comm)
[[|scf.if %outside { } else {]] spmd.commDestroy(%comm) [[|}]]  // finds: error 2
//--- a row is reduced into the column that starts with it
%square = memref.reinterpret_cast %wide to offset: [0], sizes: [2], strides: [ [[1|2]] ] : memref<4xi32> to memref<2xi32, strided<[ [[1|2]] ]>>
%column = memref.reinterpret_cast %wide to offset: [0], sizes: [2], strides: [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
spmd.allreduce(%world, %square, %column, %sum)  // finds: error 1
//--- a root that goes wrong only from a size that the program names
%many = arith.constant 40 : i32
%large = arith.cmpi sge, %size, %many : i32
%root = arith.select %large, %[[size|last]], %k0 : i32
spmd.bcast(%world, %a, %a, %root)  // finds: error 40
//--- a code stands for no communicator
%code = arith.constant [[0x4c000405|0x44000000]] : i32
%comm = spmd.fromCode(%code) : !spmd.comm
%mine = spmd.getRankInComm(%comm)  // finds: error 1
//--- a code in a pointer was never set
%cell = llvm.alloca %n1 x !llvm.ptr : (i64) -> !llvm.ptr
%code = spmd.toCode(%i32) : !llvm.ptr
[[|llvm.store %code, %cell : !llvm.ptr, !llvm.ptr]]
%loaded = llvm.load %cell : !llvm.ptr -> !llvm.ptr
%type = spmd.fromCode(%loaded) : !spmd.datatype
%bytes = spmd.typeSize(%type)  // finds: error 1
//--- a requirement fails
%holds = arith.cmpi [[slt|sge]], %rank, %k0 : i32
spmd.require(%holds) {stringAttr = "the rank is negative"}  // finds: error 1
//--- a datatype is not committed
%pair = spmd.typeVector(%n1, %n2, %n0, %i32)
[[|spmd.typeCommit(%pair)]]
spmd.bcast(%world, %wide, %wide, %n2, %pair, %k0)  // finds: error 1
spmd.typeFree(%pair)
//--- a datatype is freed, but one made from it lives on
%pair = spmd.typeVector(%n1, %n2, %n0, %i32)
%quad = spmd.typeVector(%n1, %n2, %n0, %pair)
spmd.typeFree(%pair)
%bytes = spmd.typeSize([[%pair|%quad]])  // finds: error 1
spmd.typeFree(%quad)
//--- a predefined datatype is freed
%pair = spmd.typeVector(%n1, %n2, %n0, %i32)
spmd.typeFree([[%i32|%pair]])  // finds: error 1
//--- a predefined operator is freed
[[spmd.reduceOpFree(%sum)|]]  // finds: error 1
//--- an operator does not fit its datatype
%minloc = spmd.constReduceOp() {stringAttr = "MINLOC"}
%pair = spmd.constDatatype() {typeAttr = !llvm.struct<(i32, i32)>}
spmd.allreduce(%world, %wide, %room, %n2, [[%i32|%pair]], %minloc)  // finds: error 1
//--- a predefined operator is applied to a derived datatype
%pair = spmd.typeVector(%n1, %n2, %n0, %i32)
spmd.typeCommit(%pair)
spmd.reduceLocal(%wide, %room, %n2, [[%pair|%i32]], %sum)  // finds: error 1
//--- a datatype reaches beyond the buffer
%stride = arith.constant [[16|12]] : i64
%ends = spmd.typeVector(%n2, %n1, %stride, %i32)
spmd.typeCommit(%ends)
spmd.bcast(%world, %wide, %wide, %n1, %ends, %k0)  // finds: error 1
//--- a datatype that overlaps itself may send, but not receive
%twice = spmd.typeVector(%n2, %n1, %n0, %i32)
spmd.typeCommit(%twice)
spmd.sendrecv(%world, %a, %n1, %twice, %right, %k0, %room, [[%n1, %twice|%n2, %i32]], %left, %k0)  // finds: error 1
//--- the parts of a gatherv overlap | --np=2
%counts = memref.alloca() : memref<2xi32>
%places = memref.alloca() : memref<2xi32>
memref.store %k2, %counts[%c0] : memref<2xi32>
memref.store %k2, %counts[%c1] : memref<2xi32>
memref.store [[%k1|%k2]], %places[%c0] : memref<2xi32>
memref.store %k0, %places[%c1] : memref<2xi32>
spmd.gatherv(%world, %wide, %n2, %i32, %room, %counts, %places, %i32, %k0)  // finds: error 2
//--- a displacement lies beyond the buffer | --np=1
memref.store %k1, %a[%c0] : memref<1xi32>
memref.store [[%k4|%k3]], %b[%c0] : memref<1xi32>
spmd.allgatherv(%world, %wide, %n1, %i32, %room, %a, %b, %i32)  // finds: error 1
//--- an array of counts is too short | --np=2
scf.for %i = %c0 to %c4 step %c1 { memref.store %k1, %wide[%i] : memref<4xi32> }
spmd.reduceScatterv(%world, %wide, %room, [[%a|%wide]], %i32, %sum)  // finds: error 2
//--- a group has a rank twice | --np=2
%all = spmd.commGroup(%world)
memref.store %k0, %room[%c0] : memref<4xi32>
memref.store [[%k0|%k1]], %room[%c1] : memref<4xi32>
%some = spmd.groupSelect(%all, %k2, %room)  // finds: error 2
//--- a group is freed twice
%all = spmd.commGroup(%world)
spmd.groupFree(%all)
[[spmd.groupFree(%all)|]]  // finds: error 1
//--- a group is not within the communicator | --np=2
%self = spmd.commSelf()
%group = spmd.commGroup([[%world|%self]])
%comm = spmd.commCreate(%self, %group)  // finds: error 2
//--- a grid is larger than its communicator | --np=2
memref.store [[%k3|%k2]], %a[%c0] : memref<1xi32>
memref.store %k0, %b[%c0] : memref<1xi32>
%grid = spmd.cartCreate(%world, %k1, %a, %b)  // finds: error 2
//--- a communicator has no grid | --np=2
memref.store %k2, %a[%c0] : memref<1xi32>
memref.store %k0, %b[%c0] : memref<1xi32>
%grid = spmd.cartCreate(%world, %k1, %a, %b)
%from, %to = spmd.cartShift([[%world|%grid]], %k0, %k1)  // finds: error 2
//--- a coordinate is beyond an edge | --np=2
memref.store %k2, %a[%c0] : memref<1xi32>
memref.store [[%k0|%k1]], %b[%c0] : memref<1xi32>
%grid = spmd.cartCreate(%world, %k1, %a, %b)
%there = spmd.cartRank(%grid, %a)  // finds: error 2
//--- given sizes do not divide the processes
memref.store %k0, %room[%c0] : memref<4xi32>
memref.store [[%k4|%k3]], %room[%c1] : memref<4xi32>
spmd.dimsCreate(%k6, %k2, %room)  // finds: error 1
//--- a subset goes beyond its communicator | --np=3
%subset = spmd.commSubset(%world, [[%k1|%k0]], %k2, %k2)  // finds: error 3
//--- what is written out of bounds is still seen
%cell = llvm.alloca %n1 x i32 : (i64) -> !llvm.ptr
%beyond = llvm.getelementptr %cell[1] : (!llvm.ptr) -> !llvm.ptr, i32
llvm.store [[%size|%last]], %beyond : i32, !llvm.ptr
%peer = llvm.load %beyond : !llvm.ptr -> i32
spmd.bcast(%world, %a, %a, %peer)  // finds: error 1
//--- a skipped loop that writes through an array of pointers blurs only what they point to
%rows = llvm.alloca %n1 x !llvm.ptr : (i64) -> !llvm.ptr
%blurred = llvm.alloca %n1 x i32 : (i64) -> !llvm.ptr
%kept = llvm.alloca %n1 x i32 : (i64) -> !llvm.ptr
llvm.store %blurred, %rows : !llvm.ptr, !llvm.ptr
llvm.store %size, %blurred : i32, !llvm.ptr
llvm.store %size, %kept : i32, !llvm.ptr
%rounds = arith.constant 100000000 : i32
scf.for %i = %k0 to %rounds step %k1 : i32 {
  %which = arith.divui %i, %rounds : i32
  %slot = llvm.getelementptr %rows[%which] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
  %row = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %rest = arith.subi %rounds, %i : i32
  %value = arith.subi %rest, %k1 : i32
  llvm.store %value, %row : i32, !llvm.ptr
}
%peer = llvm.load [[%kept|%blurred]] : !llvm.ptr -> i32
%is_rank = arith.cmpi slt, %peer, %size : i32
spmd.require(%is_rank) {stringAttr = "the peer is no rank"}  // finds: error 1
//--- an event was never set
%events = memref.alloca() : memref<1x!par.event>
%event = par.newEvent(%k0)
[[|memref.store %event, %events[%c0] : memref<1x!par.event>]]
%loaded = memref.load %events[%c0] : memref<1x!par.event>
par.signal(%loaded)  // finds: error 1
//--- an event is freed while a task needs it
%event = par.newEvent(%k1)
[[|par.barrier {]]
par.spawn { par.wait(%event) }  // finds: error 1
[[|}]]
par.freeEvent(%event)
//--- a kernel writes a tile that it may only read
func.func private @copy(%from: memref<?xi32>, %to: memref<?xi32>) {
  memref.copy [[%to, %from|%from, %to]] : memref<?xi32> to memref<?xi32>  // finds: error 1
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c1) : !task.vector<i32>
task.submit @copy(read %v[%c0], readwrite %v[%c1])
task.free(%v)
//--- a kernel reads a tile that it is to set
func.func private @peek(%t: memref<?xi32>) {
  %c = arith.constant 0 : index
  %x = memref.load %t[%c] : memref<?xi32>  // finds: error 1
  %y = arith.constant 1 : i32
  memref.store %y, %t[%c] : memref<?xi32>
  return
}
// main
%v = task.create(%world, %c1, %c1) cyclic(%c1) : !task.vector<i32>
task.submit @peek([[write|readwrite]] %v[%c0])
task.free(%v)
//--- a kernel keeps its tile
memref.global "private" @kept : memref<memref<?xi32>> = uninitialized
func.func private @keep(%t: memref<?xi32>) {
  %place = [[memref.get_global @kept|memref.alloca()]] : memref<memref<?xi32>>
  memref.store %t, %place[] : memref<memref<?xi32>>  // finds: warning
  return
}
// main
%v = task.create(%world, %c8, %c2) cyclic(%c1) : !task.vector<i32>
task.submit @keep(readwrite %v[%c0])
task.free(%v)
