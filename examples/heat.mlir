// Heat spreads from a hot patch over a square plate whose surroundings stay cold.
//
//     spmdc run -n 6 examples/heat.mlir -- [SIZE [STEPS]]
//
// The processes form a grid, and each owns one block of the plate. Around its block it keeps a halo
// one cell wide: copies of its neighbours' edges, or zeros where the plate ends.

!block = memref<?x?xf64>
!strip = memref<?x?xf64, strided<[?, 1], offset: ?>>
!requests = memref<8x!spmd.req>

func.func private @atoi(!llvm.ptr) -> i32

func.func private @argument(%argc: i32, %argv: !llvm.ptr, %position: i32, %default: index) -> index {
  %is_given = arith.cmpi slt, %position, %argc : i32
  %value = scf.if %is_given -> index {
    %slot = llvm.getelementptr %argv[%position] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
    %text = llvm.load %slot : !llvm.ptr -> !llvm.ptr
    %number = func.call @atoi(%text) : (!llvm.ptr) -> i32
    %given = arith.index_cast %number : i32 to index
    scf.yield %given : index
  } else {
    scf.yield %default : index
  }
  return %value : index
}

// The largest divisor up to the square root, which makes the grid as square as it can be.
func.func private @grid_height(%processes: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %height = scf.for %tried = %c1 to %processes step %c1 iter_args(%best = %c1) -> index {
    %square = arith.muli %tried, %tried : index
    %rest = arith.remsi %processes, %tried : index
    %fits = arith.cmpi sle, %square, %processes : index
    %divides = arith.cmpi eq, %rest, %c0 : index
    %is_better = arith.andi %fits, %divides : i1
    %better = arith.select %is_better, %tried, %best : index
    scf.yield %better : index
  }
  return %height : index
}

// Deals out one axis of the plate. Gives the first cell and the length of a part, and the ranks of
// the parts before and after it, which are `distance` away. Messages to the null peer do nothing.
func.func private @share(%cells: index, %parts: index, %part: index, %rank: i32, %distance: i32)
    -> (index, index, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nobody = arith.constant -2 : i32
  %least = arith.divsi %cells, %parts : index
  %spare = arith.remsi %cells, %parts : index
  %regular = arith.muli %part, %least : index
  %spare_before = arith.minsi %part, %spare : index
  %first = arith.addi %regular, %spare_before : index
  %has_spare = arith.cmpi slt, %part, %spare : index
  %most = arith.addi %least, %c1 : index
  %length = arith.select %has_spare, %most, %least : index

  %end = arith.addi %first, %length : index
  %is_first = arith.cmpi eq, %first, %c0 : index
  %is_last = arith.cmpi eq, %end, %cells : index
  %is_empty = arith.cmpi eq, %length, %c0 : index
  %has_none_before = arith.ori %is_first, %is_empty : i1
  %lower = arith.subi %rank, %distance : i32
  %higher = arith.addi %rank, %distance : i32
  %before = arith.select %has_none_before, %nobody, %lower : i32
  %after = arith.select %is_last, %nobody, %higher : i32
  return %first, %length, %before, %after : index, index, i32, i32
}

// A block with its halo. The hot patch is off centre, so that no two directions look alike.
func.func private @create_block(%size: index, %top: index, %rows: index, %left: index,
                                %columns: index) -> !block {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %cold = arith.constant 0.0 : f64
  %hot = arith.constant 100.0 : f64
  %height = arith.addi %rows, %c2 : index
  %width = arith.addi %columns, %c2 : index
  %block = memref.alloc(%height, %width) : !block
  scf.parallel (%i, %j) = (%c0, %c0) to (%height, %width) step (%c1, %c1) {
    memref.store %cold, %block[%i, %j] : !block
  }
  %patch_rows = arith.ceildivsi %size, %c2 : index
  %patch_columns = arith.ceildivsi %size, %c3 : index
  %rows_left = arith.subi %patch_rows, %top : index
  %columns_left = arith.subi %patch_columns, %left : index
  %hot_rows = arith.minsi %rows_left, %rows : index
  %hot_columns = arith.minsi %columns_left, %columns : index
  %row_end = arith.addi %hot_rows, %c1 : index
  %column_end = arith.addi %hot_columns, %c1 : index
  scf.parallel (%i, %j) = (%c1, %c1) to (%row_end, %column_end) step (%c1, %c1) {
    memref.store %hot, %block[%i, %j] : !block
  }
  return %block : !block
}

// Starts to trade an edge of the block for the neighbour's, which goes into the halo.
func.func private @trade(%comm: !spmd.comm, %peer: i32, %edge: !strip, %halo: !strip,
                         %requests: !requests, %slot: index) {
  %c1 = arith.constant 1 : index
  %tag = arith.constant 0 : i32
  %receiving = spmd.recv(%comm, %halo, %peer, %tag) {isBlocking = false}
  %sending = spmd.send(%comm, %edge, %peer, %tag) {isBlocking = false}
  %next = arith.addi %slot, %c1 : index
  memref.store %receiving, %requests[%slot] : !requests
  memref.store %sending, %requests[%next] : !requests
  return
}

// A column is a strided view. The program packs nothing: each target moves it in its own way.
func.func private @exchange_halos(%comm: !spmd.comm, %u: !block, %rows: index, %columns: index,
                                  %north: i32, %south: i32, %west: i32, %east: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %below = arith.addi %rows, %c1 : index
  %beside = arith.addi %columns, %c1 : index
  %north_edge = memref.subview %u[%c1, 1] [%c1, %columns] [1, 1] : !block to !strip
  %north_halo = memref.subview %u[%c0, 1] [%c1, %columns] [1, 1] : !block to !strip
  %south_edge = memref.subview %u[%rows, 1] [%c1, %columns] [1, 1] : !block to !strip
  %south_halo = memref.subview %u[%below, 1] [%c1, %columns] [1, 1] : !block to !strip
  %west_edge = memref.subview %u[1, %c1] [%rows, %c1] [1, 1] : !block to !strip
  %west_halo = memref.subview %u[1, %c0] [%rows, %c1] [1, 1] : !block to !strip
  %east_edge = memref.subview %u[1, %columns] [%rows, %c1] [1, 1] : !block to !strip
  %east_halo = memref.subview %u[1, %beside] [%rows, %c1] [1, 1] : !block to !strip

  %requests = memref.alloca() : !requests
  call @trade(%comm, %north, %north_edge, %north_halo, %requests, %c0)
    : (!spmd.comm, i32, !strip, !strip, !requests, index) -> ()
  call @trade(%comm, %south, %south_edge, %south_halo, %requests, %c2)
    : (!spmd.comm, i32, !strip, !strip, !requests, index) -> ()
  call @trade(%comm, %west, %west_edge, %west_halo, %requests, %c4)
    : (!spmd.comm, i32, !strip, !strip, !requests, index) -> ()
  call @trade(%comm, %east, %east_edge, %east_halo, %requests, %c6)
    : (!spmd.comm, i32, !strip, !strip, !requests, index) -> ()
  %count = arith.constant 8 : i32
  %no_statuses = llvm.mlir.zero : !llvm.ptr
  spmd.waitAll(%count, %requests, %no_statuses)
  return
}

// One step of time: each cell becomes the mean of itself and its four neighbours.
func.func private @diffuse(%u: !block, %next: !block, %rows: index, %columns: index) {
  %c1 = arith.constant 1 : index
  %fifth = arith.constant 0.2 : f64
  %row_end = arith.addi %rows, %c1 : index
  %column_end = arith.addi %columns, %c1 : index
  scf.parallel (%i, %j) = (%c1, %c1) to (%row_end, %column_end) step (%c1, %c1) {
    %up = arith.subi %i, %c1 : index
    %down = arith.addi %i, %c1 : index
    %left = arith.subi %j, %c1 : index
    %right = arith.addi %j, %c1 : index
    %north = memref.load %u[%up, %j] : !block
    %south = memref.load %u[%down, %j] : !block
    %west = memref.load %u[%i, %left] : !block
    %east = memref.load %u[%i, %right] : !block
    %own = memref.load %u[%i, %j] : !block
    %vertical = arith.addf %north, %south : f64
    %horizontal = arith.addf %west, %east : f64
    %around = arith.addf %vertical, %horizontal : f64
    %all = arith.addf %around, %own : f64
    %mean = arith.mulf %all, %fifth : f64
    memref.store %mean, %next[%i, %j] : !block
  }
  return
}

// The checksum adds up each cell's bits times an odd number for its place. That is exact, so it is
// the same on any number of processes.
func.func private @report(%comm: !spmd.comm, %u: !block, %size: index, %top: index, %rows: index,
                          %left: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %root = arith.constant 0 : i32
  %cold = arith.constant 0.0 : f64
  %nothing = arith.constant 0 : i64
  %peak = memref.alloca() : memref<f64>
  %checksum = memref.alloca() : memref<i64>
  memref.store %cold, %peak[] : memref<f64>
  memref.store %nothing, %checksum[] : memref<i64>
  %inner = memref.subview %u[1, 1] [%rows, %columns] [1, 1] : !block to !strip
  scf.for %i = %c0 to %rows step %c1 {
    %row = arith.addi %top, %i : index
    %row_start = arith.muli %row, %size : index
    %start = arith.addi %row_start, %left : index
    scf.for %j = %c0 to %columns step %c1 {
      %cell = memref.load %inner[%i, %j] : !strip
      %old_peak = memref.load %peak[] : memref<f64>
      %is_hotter = arith.cmpf ogt, %cell, %old_peak : f64
      %new_peak = arith.select %is_hotter, %cell, %old_peak : f64
      memref.store %new_peak, %peak[] : memref<f64>

      %place = arith.addi %start, %j : index
      %even = arith.muli %place, %c2 : index
      %odd = arith.addi %even, %c1 : index
      %weight = arith.index_cast %odd : index to i64
      %bits = arith.bitcast %cell : f64 to i64
      %term = arith.muli %bits, %weight : i64
      %old_sum = memref.load %checksum[] : memref<i64>
      %new_sum = arith.addi %old_sum, %term : i64
      memref.store %new_sum, %checksum[] : memref<i64>
    }
  }
  %max = spmd.constReduceOp() {stringAttr = "MAX"}
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  spmd.reduce(%comm, %peak, %peak, %max, %root)
  spmd.reduce(%comm, %checksum, %checksum, %add, %root)
  %rank = spmd.getRankInComm(%comm)
  %is_root = arith.cmpi eq, %rank, %root : i32
  scf.if %is_root {
    %hottest = memref.load %peak[] : memref<f64>
    %sum = memref.load %checksum[] : memref<i64>
    printf.print_format "hottest cell {}, checksum {}\n", %hottest : f64, %sum : i64
  }
  return
}

func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %default_size = arith.constant 24 : index
  %default_steps = arith.constant 30 : index
  %size = call @argument(%argc, %argv, %one, %default_size) : (i32, !llvm.ptr, i32, index) -> index
  %steps = call @argument(%argc, %argv, %two, %default_steps) : (i32, !llvm.ptr, i32, index) -> index
  %has_cells = arith.cmpi sgt, %size, %c0 : index
  cf.assert %has_cells, "usage: heat [SIZE [STEPS]], with a SIZE of 1 or more"

  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %world_size = spmd.getSizeOfComm(%world)
  %me = arith.index_cast %rank : i32 to index
  %processes = arith.index_cast %world_size : i32 to index
  %grid_rows = call @grid_height(%processes) : (index) -> index
  %grid_columns = arith.divsi %processes, %grid_rows : index
  %grid_row = arith.divsi %me, %grid_columns : index
  %grid_column = arith.remsi %me, %grid_columns : index
  %row_distance = arith.index_cast %grid_columns : index to i32
  %top, %rows, %north, %south = call @share(%size, %grid_rows, %grid_row, %rank, %row_distance)
    : (index, index, index, i32, i32) -> (index, index, i32, i32)
  %left, %columns, %west, %east = call @share(%size, %grid_columns, %grid_column, %rank, %one)
    : (index, index, index, i32, i32) -> (index, index, i32, i32)

  %first = call @create_block(%size, %top, %rows, %left, %columns)
    : (index, index, index, index, index) -> !block
  %second = call @create_block(%size, %top, %rows, %left, %columns)
    : (index, index, index, index, index) -> !block
  %last, %spare = scf.for %step = %c0 to %steps step %c1
      iter_args(%u = %first, %next = %second) -> (!block, !block) {
    func.call @exchange_halos(%world, %u, %rows, %columns, %north, %south, %west, %east)
      : (!spmd.comm, !block, index, index, i32, i32, i32, i32) -> ()
    func.call @diffuse(%u, %next, %rows, %columns) : (!block, !block, index, index) -> ()
    scf.yield %next, %u : !block, !block
  }
  call @report(%world, %last, %size, %top, %rows, %left, %columns)
    : (!spmd.comm, !block, index, index, index, index, index) -> ()
  memref.dealloc %first : !block
  memref.dealloc %second : !block
  spmd.finalize()
  return
}
