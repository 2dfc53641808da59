// Sorts keys across all processes. Each process owns an equal range of values. A sender reserves
// room in the owner's inbox with an atomic addition, and puts its keys there.

// A key below 65536 for each number.
func.func private @key_of(%number: index) -> index {
  %factor = arith.constant 2654435761 : index
  %shift = arith.constant 13 : index
  %mask = arith.constant 65535 : index
  %square = arith.muli %number, %number : index
  %mixed = arith.muli %square, %factor : index
  %high = arith.shrui %mixed, %shift : index
  %key = arith.andi %high, %mask : index
  return %key : index
}

// Fills the outbox with this process's keys for one owner, and returns how many those are.
func.func private @collect(%outbox: memref<?xi32>, %rank: index, %owner: index, %range: index)
    -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %keys = memref.dim %outbox, %c0 : memref<?xi32>
  %first = arith.muli %rank, %keys : index
  %end = arith.addi %first, %keys : index
  %count = scf.for %number = %first to %end step %c1 iter_args(%so_far = %c0) -> (index) {
    %key = func.call @key_of(%number) : (index) -> index
    %bucket = arith.divui %key, %range : index
    %is_wanted = arith.cmpi eq, %bucket, %owner : index
    %next = scf.if %is_wanted -> (index) {
      %short = arith.index_cast %key : index to i32
      memref.store %short, %outbox[%so_far] : memref<?xi32>
      %more = arith.addi %so_far, %c1 : index
      scf.yield %more : index
    } else {
      scf.yield %so_far : index
    }
    scf.yield %next : index
  }
  return %count : index
}

// An insertion sort.
func.func private @sort(%keys: memref<?xi32, #spmd.pgas>, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %count step %c1 {
    %key = memref.load %keys[%i] : memref<?xi32, #spmd.pgas>
    %largest = scf.for %j = %c0 to %i step %c1 iter_args(%held = %key) -> (i32) {
      %other = memref.load %keys[%j] : memref<?xi32, #spmd.pgas>
      %low = arith.minsi %held, %other : i32
      %high = arith.maxsi %held, %other : i32
      memref.store %low, %keys[%j] : memref<?xi32, #spmd.pgas>
      scf.yield %high : i32
    }
    memref.store %largest, %keys[%i] : memref<?xi32, #spmd.pgas>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %keys = arith.constant 200 : index
  %values = arith.constant 65536 : index
  %key_bytes = arith.constant 4 : index
  %counter_bytes = arith.constant 8 : i64
  %nothing = arith.constant 0 : i64
  spmd.init()
  %world = spmd.commWorld()
  %short_rank = spmd.getRankInComm(%world)
  %short_size = spmd.getSizeOfComm(%world)
  %rank = arith.index_cast %short_rank : i32 to index
  %size = arith.index_cast %short_size : i32 to index
  %range = arith.ceildivui %values, %size : index

  // At worst all keys have one owner.
  %all_keys = arith.muli %keys, %size : index
  %room = arith.muli %all_keys, %key_bytes : index
  %inbox_bytes = arith.index_cast %room : index to i64
  %inbox = spmd.malloc(%world, %inbox_bytes) : memref<?xi32, #spmd.pgas>
  %filled = spmd.malloc(%world, %counter_bytes) : memref<1xi64, #spmd.pgas>
  memref.store %nothing, %filled[%c0] : memref<1xi64, #spmd.pgas>
  spmd.barrier(%world)

  // Each process starts with itself, so that they do not all crowd one owner.
  %outbox = memref.alloc(%keys) : memref<?xi32>
  scf.for %turn = %c0 to %size step %c1 {
    %ahead = arith.addi %rank, %turn : index
    %owner = arith.remui %ahead, %size : index
    %count = func.call @collect(%outbox, %rank, %owner, %range)
        : (memref<?xi32>, index, index, index) -> index
    %pe = arith.index_cast %owner : index to i32
    %wanted = arith.index_cast %count : index to i64
    %taken = spmd.atomic(%filled, %pe, %wanted) {stringAttr = "ADD"}
    %start = arith.index_cast %taken : i64 to index
    %from = memref.subview %outbox[0] [%count] [1] : memref<?xi32> to memref<?xi32, strided<[1]>>
    %to = memref.subview %inbox[%start] [%count] [1]
        : memref<?xi32, #spmd.pgas> to memref<?xi32, strided<[1], offset: ?>, #spmd.pgas>
    spmd.put(%to, %from, %pe)
  }
  memref.dealloc %outbox : memref<?xi32>
  spmd.quiet(%world)
  spmd.barrier(%world)

  %received = memref.load %filled[%c0] : memref<1xi64, #spmd.pgas>
  %count = arith.index_cast %received : i64 to index
  func.call @sort(%inbox, %count) : (memref<?xi32, #spmd.pgas>, index) -> ()
  %checksum = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %c0) -> (index) {
    %short = memref.load %inbox[%i] : memref<?xi32, #spmd.pgas>
    %key = arith.index_cast %short : i32 to index
    %place = arith.addi %i, %c1 : index
    %weighted = arith.muli %key, %place : index
    %sum = arith.addi %so_far, %weighted : index
    scf.yield %sum : index
  }
  printf.print_format "rank {} has {} keys, checksum {}\n", %rank : index, %count : index,
      %checksum : index
  spmd.free(%world, %filled)
  spmd.free(%world, %inbox)
  spmd.finalize()
  return
}
