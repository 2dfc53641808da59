//--- what clears and what does not
spmd.bcast(%world, %a, %a, %k0)
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x
spmd.scan(%world, %a, %b, %sum)  // notes: not the same for all members
%y = memref.load %b[%c0] : memref<1xi32>
barrier_if %y  // finds: collective-order
//--- a reduce, then a broadcast
spmd.reduce(%world, %a, %b, %sum, %k0)
spmd.bcast(%world, %b, %b, %k0)
%x = memref.load %b[%c0] : memref<1xi32>
barrier_if %x
//--- a broadcast in both arms clears
scf.if %first { spmd.bcast(%world, %a, %a, %k0) } else { spmd.bcast(%world, %a, %a, %k0) }
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x
//--- a broadcast clears only its count
%m = memref.alloca() : memref<2xi32>
memref.store %rank, %m[%c0] : memref<2xi32>
memref.store %rank, %m[%c1] : memref<2xi32>
spmd.bcast(%world, %m, %m, %n1, %i32, %k0)
%x = memref.load %m[%c0] : memref<2xi32>
%y = memref.load %m[%c1] : memref<2xi32>
barrier_if %x
barrier_if %y  // finds: collective-order
//--- an allgather clears an array of the communicator's size
%n = arith.index_cast %size : i32 to index
%m = memref.alloc(%n) : memref<?xi32>
%me = arith.index_cast %rank : i32 to index
memref.store %rank, %m[%me] : memref<?xi32>
spmd.allgather(%world, %a, %n1, %i32, %m, %n1, %i32)
%x = memref.load %m[%c0] : memref<?xi32>
barrier_if %x
%y = memref.load %m[%me] : memref<?xi32>
barrier_if %y  // finds: collective-order
//--- a single value stored under the rank
spmd.bcast(%world, %a, %a, %k0)
scf.if %first { memref.store %k1, %a[%c0] : memref<1xi32> }
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
//--- fields of an array of structs
%n = arith.index_cast %argc : i32 to index
%m = memref.alloc(%n) : memref<?x2xi32>
scf.for %i = %c0 to %n step %c1 {
  memref.store %rank, %m[%i, %c0] : memref<?x2xi32>
  memref.store %argc, %m[%i, %c1] : memref<?x2xi32>
}
scf.for %j = %c0 to %n step %c1 {
  %x = memref.load %m[%j, %c1] : memref<?x2xi32>
  barrier_if %x
  %y = memref.load %m[%j, %c0] : memref<?x2xi32>
  barrier_if %y  // finds: collective-order
}
//--- a store through a chosen pointer
spmd.bcast(%world, %a, %a, %k0)
spmd.bcast(%world, %b, %b, %k0)
%m = arith.select %odd, %a, %b : memref<1xi32>
memref.store %k1, %m[%c0] : memref<1xi32>
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
//--- a view is the same memory
%m = memref.alloca() : memref<4xi32>
spmd.bcast(%world, %m, %m, %k0)
%v = memref.subview %m[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
memref.store %rank, %v[%c1] : memref<2xi32, strided<[2], offset: 1>>
%x = memref.load %m[%c2] : memref<4xi32>
%y = memref.load %m[%c3] : memref<4xi32>
barrier_if %x
barrier_if %y  // finds: collective-order
//--- a received message
spmd.bcast(%world, %a, %a, %k0)
spmd.recv(%world, %a, %k0, %k0)  // notes: receives here
%x = memref.load %a[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
//--- copies keep fields apart
llvm.func @memcpy(!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr
// main
%from = llvm.alloca %k2 x i32 : (i32) -> !llvm.ptr
%to = llvm.alloca %k2 x i32 : (i32) -> !llvm.ptr
%second = llvm.getelementptr %from[1] : (!llvm.ptr) -> !llvm.ptr, i32
llvm.store %argc, %from : i32, !llvm.ptr
llvm.store %rank, %second : i32, !llvm.ptr
%same = llvm.call @memcpy(%to, %from, %n8) : (!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr
%copied = llvm.getelementptr %to[1] : (!llvm.ptr) -> !llvm.ptr, i32
%x = llvm.load %to : !llvm.ptr -> i32
%y = llvm.load %copied : !llvm.ptr -> i32
barrier_if %x
barrier_if %y  // finds: collective-order
//--- an unknown function writes what it can reach, also later
func.func private @keep(memref<1xi32>)
func.func private @later()
// main
func.call @keep(%a) : (memref<1xi32>) -> ()
memref.store %k1, %a[%c0] : memref<1xi32>
memref.store %k1, %b[%c0] : memref<1xi32>
func.call @later() : () -> ()  // notes: 'later'
%x = memref.load %a[%c0] : memref<1xi32>
%y = memref.load %b[%c0] : memref<1xi32>
barrier_if %x  // finds: collective-order
barrier_if %y
//--- random numbers follow their seed
func.func private @srand(i32)
func.func private @rand() -> i32
// main
func.call @srand(%argc) : (i32) -> ()
%x = func.call @rand() : () -> i32
barrier_if %x
scf.if %first { %skipped = func.call @rand() : () -> i32 }
%y = func.call @rand() : () -> i32
barrier_if %y  // finds: collective-order
//--- options
func.func private @atoi(memref<?xi8>) -> i32
// main
%text = memref.load %argv[%c1] : memref<?xmemref<?xi8>>
%x = func.call @atoi(%text) : (memref<?xi8>) -> i32
barrier_if %x
//--- an address
%p = "polygeist.memref2pointer"(%a) : (memref<1xi32>) -> !llvm.ptr
%x = llvm.ptrtoint %p : !llvm.ptr to i32
barrier_if %x  // finds: collective-order
//--- an earlier round's allocation is another object
%n = arith.index_cast %argc : i32 to index
%end = scf.for %i = %c0 to %n step %c1 iter_args(%old = %b) -> (memref<1xi32>) {
  %m = memref.alloc() : memref<1xi32>
  memref.store %k1, %m[%c0] : memref<1xi32>
  %x = memref.load %old[%c0] : memref<1xi32>
  barrier_if %x  // finds: collective-order
  memref.store %rank, %m[%c0] : memref<1xi32>
  scf.yield %m : memref<1xi32>
}
//--- the root keeps what it packed, and what it changes after
%now = spmd.wtime()
%own = arith.fptosi %now : f64 to i32
%packed = memref.alloca() : memref<2xf64>
scf.if %first {
  %real = arith.sitofp %own : i32 to f64
  memref.store %real, %packed[%c1] : memref<2xf64>
  memref.store %own, %a[%c0] : memref<1xi32>
  %more = arith.addi %own, %k1 : i32
  memref.store %more, %b[%c0] : memref<1xi32>
}
spmd.bcast(%world, %packed, %packed, %k0)
scf.if %first { } else {
  %real = memref.load %packed[%c1] : memref<2xf64>
  %got = arith.fptosi %real : f64 to i32
  memref.store %got, %a[%c0] : memref<1xi32>
  memref.store %got, %b[%c0] : memref<1xi32>
}
%x = memref.load %a[%c0] : memref<1xi32>
%y = memref.load %b[%c0] : memref<1xi32>
barrier_if %x
barrier_if %y  // finds: collective-order
//--- another process keeps its own
spmd.bcast(%world, %a, %a, %k1)
%got = memref.load %a[%c0] : memref<1xi32>
%x = arith.select %first, %rank, %got : i32
barrier_if %x  // finds: collective-order
//--- the launcher's variables differ
llvm.mlir.global internal constant @own("OMPI_COMM_WORLD_RANK\00")
llvm.mlir.global internal constant @common("STEPS\00")
llvm.func @getenv(!llvm.ptr) -> !llvm.ptr
llvm.func @atoi(!llvm.ptr) -> i32
// main
%own = llvm.mlir.addressof @own : !llvm.ptr
%common = llvm.mlir.addressof @common : !llvm.ptr
%own_text = llvm.call @getenv(%own) : (!llvm.ptr) -> !llvm.ptr
%common_text = llvm.call @getenv(%common) : (!llvm.ptr) -> !llvm.ptr
%x = llvm.call @atoi(%own_text) : (!llvm.ptr) -> i32
%y = llvm.call @atoi(%common_text) : (!llvm.ptr) -> i32
barrier_if %x  // finds: collective-order
barrier_if %y
//--- each generator has its own seed
func.func private @srand(i32)
func.func private @srand48(i64)
func.func private @rand() -> i32
// main
func.call @srand(%rank) : (i32) -> ()
func.call @srand48(%n1) : (i64) -> ()
%x = func.call @rand() : () -> i32
barrier_if %x  // finds: collective-order
//--- a process changes its environment
llvm.mlir.global internal constant @name("STEPS\00")
llvm.func @getenv(!llvm.ptr) -> !llvm.ptr
llvm.func @putenv(!llvm.ptr) -> i32
llvm.func @atoi(!llvm.ptr) -> i32
// main
%name = llvm.mlir.addressof @name : !llvm.ptr
scf.if %first { %failed = llvm.call @putenv(%name) : (!llvm.ptr) -> i32 }
%text = llvm.call @getenv(%name) : (!llvm.ptr) -> !llvm.ptr
%x = llvm.call @atoi(%text) : (!llvm.ptr) -> i32
barrier_if %x  // finds: collective-order
//--- some bytes of an address
%p = llvm.alloca %k1 x i64 : (i32) -> !llvm.ptr
llvm.store %p, %p : !llvm.ptr, !llvm.ptr
%x = llvm.load %p : !llvm.ptr -> i32
barrier_if %x  // finds: collective-order
//--- a broadcast of a column clears it, and not its neighbour
%m = memref.alloca() : memref<2x2xi32>
memref.store %rank, %m[%c1, %c0] : memref<2x2xi32>
memref.store %rank, %m[%c1, %c1] : memref<2x2xi32>
%column = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x2xi32> to memref<2xi32, strided<[2], offset: 1>>
spmd.bcast(%world, %column, %column, %k0)
%x = memref.load %m[%c1, %c0] : memref<2x2xi32>
%y = memref.load %m[%c1, %c1] : memref<2x2xi32>
barrier_if %x  // finds: collective-order
barrier_if %y
//--- a count that is at least 1 clears the first element
%m = memref.alloca() : memref<2xi32>
memref.store %rank, %m[%c0] : memref<2xi32>
memref.store %rank, %m[%c1] : memref<2xi32>
%few = arith.minsi %size, %k2 : i32
%count = arith.extsi %few : i32 to i64
spmd.bcast(%world, %m, %m, %count, %i32, %k0)
%x = memref.load %m[%c0] : memref<2xi32>
barrier_if %x
%rest = arith.remsi %size, %k2 : i32
%maybe = arith.extsi %rest : i32 to i64
spmd.bcast(%world, %a, %a, %maybe, %i32, %k0)
%y = memref.load %a[%c0] : memref<1xi32>
barrier_if %y  // finds: collective-order
