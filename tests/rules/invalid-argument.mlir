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
