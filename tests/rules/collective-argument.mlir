//--- the root
spmd.bcast(%world, %a, %a, [[%rank|%last]])  // finds: error 2
//--- the root, from the third process on
%pair = arith.divsi %rank, %k2 : i32
spmd.reduce(%world, %a, %b, %sum, [[%pair|%k0]])  // finds: error 3
//--- the operator
%operator = arith.select %first, %sum, [[%max|%sum]] : !spmd.reduceOp
spmd.allreduce(%world, %a, %b, %operator)  // finds: error 2
//--- the amount
%count = arith.select %first, %n2, [[%n3|%n2]] : i64
spmd.bcast(%world, %wide, %wide, %count, %i32, %k0)  // finds: error 2
//--- the type, although the sizes agree
%type = arith.select %first, %i32, [[%f32|%i32]] : !spmd.datatype
spmd.bcast(%world, %a, %a, %n1, %type, %k0)  // finds: error 2
//--- the root gathers another amount than is sent | --np=2
spmd.gather(%world, %wide, %n2, %i32, %room, [[%n1|%n2]], %i32, %k0)  // finds: error 2
//--- what only the root reads may differ elsewhere | --np=2
%count = arith.select %first, %n1, %n2 : i64
spmd.scatter(%world, %wide, [[%n1|%count]], %i32, %room, [[%count|%n1]], %i32, %k0)  // finds: error 2
//--- a non-blocking collective
%request = spmd.bcast(%world, %a, %a, [[%parity|%k0]]) {isBlocking = false}  // finds: error 2
spmd.wait(%request)
//--- the size of a symmetric allocation
%bytes = arith.select %first, %n4, [[%n8|%n4]] : i64
%memory = spmd.malloc(%world, %bytes) : memref<?xi32>  // finds: error 2
spmd.free(%world, %memory)
//--- the size of a symmetric reallocation
%memory = spmd.malloc(%world, %n4) : memref<?xi32>
%bytes = arith.select %first, %n8, [[%n4|%n8]] : i64
%grown = spmd.realloc(%world, %memory, %bytes)  // finds: error 2
spmd.free(%world, %grown)
//--- members of different communicators need not agree
%half = spmd.commSplit(%world, %parity, %rank)
%operator = arith.select %odd, %sum, %max : !spmd.reduceOp
spmd.allreduce([[%world|%half]], %a, %b, %operator)  // finds: error 2
spmd.commDestroy(%half)
//--- a symmetric table is allocated by the local share of its 8 entries
%rounded = arith.addi %k8, %last : i32
%share = arith.subi %rounded, [[%rank|%k0]] : i32
%entries = arith.divsi %share, %size : i32
%bytes = arith.extsi %entries : i32 to i64
%table = spmd.malloc(%world, %bytes) : memref<?xi8>  // finds: error 3
spmd.free(%world, %table)
//--- under SHMEM's rules, all free the same allocation
module attributes {spmd.models = ["shmem"]} {
  func.func @main() {
    %zero = arith.constant 0 : i32
    %bytes = arith.constant 4 : i64
    spmd.init()
    %world = spmd.commWorld()
    %rank = spmd.getRankInComm(%world)
    %first = arith.cmpi eq, %rank, %zero : i32
    %one = spmd.malloc(%world, %bytes) : memref<?xi32>
    %two = spmd.malloc(%world, %bytes) : memref<?xi32>
    %chosen = arith.select %first, %one, [[%two|%one]] : memref<?xi32>
    spmd.free(%world, %chosen)  // finds: error 2
    spmd.finalize()
    return
  }
}
//--- one process sends more than the root of a gatherv expects | --np=2
%counts = memref.alloca() : memref<2xi32>
%places = memref.alloca() : memref<2xi32>
memref.store %k1, %counts[%c0] : memref<2xi32>
memref.store [[%k1|%k2]], %counts[%c1] : memref<2xi32>
memref.store %k0, %places[%c0] : memref<2xi32>
memref.store %k1, %places[%c1] : memref<2xi32>
%count = arith.extsi %above : i32 to i64
spmd.gatherv(%world, %wide, %count, %i32, %room, %counts, %places, %i32, %k0)  // finds: error 2
//--- a pair of an alltoallw differs in its types | --np=1
%sent = memref.alloca() : memref<1x!spmd.datatype>
%received = memref.alloca() : memref<1x!spmd.datatype>
%unsigned = spmd.constDatatype() {typeAttr = ui32}
%one = spmd.typeVector(%n1, %n1, %n0, [[%unsigned|%i32]])
spmd.typeCommit(%one)
memref.store %i32, %sent[%c0] : memref<1x!spmd.datatype>
memref.store %one, %received[%c0] : memref<1x!spmd.datatype>
memref.store %k1, %a[%c0] : memref<1xi32>
spmd.alltoallw(%world, %wide, %a, %b, %sent, %room, %a, %b, %received)  // finds: error 1
spmd.typeFree(%one)
//--- the members of a grid disagree on its periods | --np=2
memref.store %k2, %a[%c0] : memref<1xi32>
memref.store [[%rank|%k1]], %b[%c0] : memref<1xi32>
%grid = spmd.cartCreate(%world, %k1, %a, %b)  // finds: error 2
//--- a member of a group passes another | --np=2
%all = spmd.commGroup(%world)
memref.store [[%rank|%k0]], %room[%c0] : memref<4xi32>
memref.store [[%right|%k1]], %room[%c1] : memref<4xi32>
%group = spmd.groupSelect(%all, %k2, %room)
%comm = spmd.commCreate(%world, %group)  // finds: error 2
//--- two processes join with one rank | --np=2
%id = memref.alloca() : memref<32xi32>
%c32 = arith.constant 32 : index
scf.for %i = %c0 to %c32 step %c1 { memref.store %k7, %id[%i] : memref<32xi32> }
%comm = spmd.commJoin(%id, %size, [[%k0|%rank]])  // finds: error 2
//--- members pass different functions as their operator | --np=2
llvm.func @keep(%in: !llvm.ptr, %out: !llvm.ptr, %count: !llvm.ptr, %type: !llvm.ptr) {
  llvm.return
}
llvm.func @replace(%in: !llvm.ptr, %out: !llvm.ptr, %count: !llvm.ptr, %type: !llvm.ptr) {
  %value = llvm.load %in : !llvm.ptr -> i32
  llvm.store %value, %out : i32, !llvm.ptr
  llvm.return
}
// main
%keep = llvm.mlir.addressof @keep : !llvm.ptr
%replace = llvm.mlir.addressof @replace : !llvm.ptr
%function = [[arith.select %first, %replace, %keep|llvm.mlir.addressof @replace]] : !llvm.ptr
%false = arith.constant false
%operator = spmd.reduceOpCreate(%function, %false)
spmd.allreduce(%world, %a, %b, %operator)  // finds: error 2
%leftmost = memref.load %b[%c0] : memref<1xi32>
%is_in_order = arith.cmpi eq, %leftmost, %k0 : i32
spmd.require(%is_in_order) {stringAttr = "rank 0 is not the leftmost operand"}
//--- a task runs on the rank that submits it
func.func private @touch(%t: memref<?xi32>) { return }
// main
%v = task.create(%world, %c8, %c2) cyclic(%c1) : !task.vector<i32>
task.submit @touch(readwrite %v[%c0]) on [[%rank|%last]]  // finds: error 2
task.free(%v)
//--- each process submits a tile of its own
func.func private @touch(%t: memref<?xi32>) { return }
// main
%v = task.create(%world, %c8, %c2) cyclic(%c1) : !task.vector<i32>
%i = arith.index_cast [[%parity|%k1]] : i32 to index
task.submit @touch(readwrite %v[%i])  // finds: error 2
task.free(%v)
//--- an owner function gives each process the tiles
func.func private @owner(%i: index) -> i32 {
  %w = spmd.commWorld()
  %rank = spmd.getRankInComm(%w)
  %zero = arith.constant 0 : i32
  return [[%rank|%zero]] : i32
}
// main
%v = task.create(%world, %c8, %c2) owner @owner() : !task.vector<i32>  // finds: error 2
task.free(%v)
