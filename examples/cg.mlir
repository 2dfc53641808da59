// Conjugate gradients for Poisson's equation on the unit square: -laplace(x) = 1, with x = 0 on the
// border, on a mesh of SIZE by SIZE inner points.
//
//     spmdc run -n 4 examples/cg.mlir -- [SIZE]
//
// Each process owns a band of rows. The matrix is never stored: a product with it is a stencil.
// The loop's end depends on the data, yet all processes leave it together, because the residual
// comes from an allreduce. `spmd-verify check` proves that.

// A band, with a row or a column of padding on each side.
!vector = memref<?x?xf64>
!row = memref<?xf64, strided<[1], offset: ?>>

func.func private @atoi(!llvm.ptr) -> i32

// The inner points of a vector are [1, row_end) by [1, column_end).
func.func private @ends(%v: !vector) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %height = memref.dim %v, %c0 : !vector
  %width = memref.dim %v, %c1 : !vector
  %row_end = arith.subi %height, %c1 : index
  %column_end = arith.subi %width, %c1 : index
  return %row_end, %column_end : index, index
}

func.func private @create_vector(%rows: index, %columns: index, %value: f64) -> !vector {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f64
  %height = arith.addi %rows, %c2 : index
  %width = arith.addi %columns, %c2 : index
  %v = memref.alloc(%height, %width) : !vector
  scf.parallel (%i, %j) = (%c0, %c0) to (%height, %width) step (%c1, %c1) {
    memref.store %zero, %v[%i, %j] : !vector
  }
  %row_end, %column_end = call @ends(%v) : (!vector) -> (index, index)
  scf.parallel (%i, %j) = (%c1, %c1) to (%row_end, %column_end) step (%c1, %c1) {
    memref.store %value, %v[%i, %j] : !vector
  }
  return %v : !vector
}

// y = a x + b y
func.func private @combine(%a: f64, %x: !vector, %b: f64, %y: !vector) {
  %c1 = arith.constant 1 : index
  %row_end, %column_end = call @ends(%y) : (!vector) -> (index, index)
  scf.parallel (%i, %j) = (%c1, %c1) to (%row_end, %column_end) step (%c1, %c1) {
    %from_x = memref.load %x[%i, %j] : !vector
    %from_y = memref.load %y[%i, %j] : !vector
    %ax = arith.mulf %a, %from_x : f64
    %by = arith.mulf %b, %from_y : f64
    %sum = arith.addf %ax, %by : f64
    memref.store %sum, %y[%i, %j] : !vector
  }
  return
}

func.func private @dot(%comm: !spmd.comm, %x: !vector, %y: !vector) -> f64 {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %row_end, %column_end = call @ends(%x) : (!vector) -> (index, index)
  %own = scf.parallel (%i, %j) = (%c1, %c1) to (%row_end, %column_end) step (%c1, %c1)
      init (%zero) -> f64 {
    %from_x = memref.load %x[%i, %j] : !vector
    %from_y = memref.load %y[%i, %j] : !vector
    %product = arith.mulf %from_x, %from_y : f64
    scf.reduce(%product : f64) {
    ^add(%left: f64, %right: f64):
      %sum = arith.addf %left, %right : f64
      scf.reduce.return %sum : f64
    }
  }
  %cell = memref.alloca() : memref<f64>
  memref.store %own, %cell[] : memref<f64>
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  spmd.allreduce(%comm, %cell, %cell, %add)
  %total = memref.load %cell[] : memref<f64>
  return %total : f64
}

// Sends one row of a vector, and receives another.
func.func private @shift(%comm: !spmd.comm, %v: !vector, %sent: index, %to: i32, %received: index,
                         %from: i32) {
  %c1 = arith.constant 1 : index
  %tag = arith.constant 0 : i32
  %double = spmd.constDatatype() {typeAttr = f64}
  %width = memref.dim %v, %c1 : !vector
  %count = arith.index_cast %width : index to i64
  %out = memref.subview %v[%sent, 0] [1, %width] [1, 1] : !vector to !row
  %in = memref.subview %v[%received, 0] [1, %width] [1, 1] : !vector to !row
  spmd.sendrecv(%comm, %out, %count, %double, %to, %tag, %in, %count, %double, %from, %tag)
  return
}

// y = A x. The padding of x first gets the nearest rows of the bands above and below.
func.func private @multiply(%comm: !spmd.comm, %above: i32, %below: i32, %x: !vector, %y: !vector) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %four = arith.constant 4.0 : f64
  %row_end, %column_end = call @ends(%x) : (!vector) -> (index, index)
  %last_row = arith.subi %row_end, %c1 : index
  call @shift(%comm, %x, %c1, %above, %row_end, %below)
    : (!spmd.comm, !vector, index, i32, index, i32) -> ()
  call @shift(%comm, %x, %last_row, %below, %c0, %above)
    : (!spmd.comm, !vector, index, i32, index, i32) -> ()
  scf.parallel (%i, %j) = (%c1, %c1) to (%row_end, %column_end) step (%c1, %c1) {
    %up = arith.subi %i, %c1 : index
    %down = arith.addi %i, %c1 : index
    %left = arith.subi %j, %c1 : index
    %right = arith.addi %j, %c1 : index
    %north = memref.load %x[%up, %j] : !vector
    %south = memref.load %x[%down, %j] : !vector
    %west = memref.load %x[%i, %left] : !vector
    %east = memref.load %x[%i, %right] : !vector
    %own = memref.load %x[%i, %j] : !vector
    %vertical = arith.addf %north, %south : f64
    %horizontal = arith.addf %west, %east : f64
    %around = arith.addf %vertical, %horizontal : f64
    %centre = arith.mulf %four, %own : f64
    %difference = arith.subf %centre, %around : f64
    memref.store %difference, %y[%i, %j] : !vector
  }
  return
}

// Solves A x = b, where x starts as zero and r and p as b. Gives the number of iterations.
func.func private @solve(%comm: !spmd.comm, %above: i32, %below: i32, %x: !vector, %r: !vector,
                         %p: !vector, %q: !vector) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f64
  %squared_tolerance = arith.constant 1.0e-16 : f64
  %initial = call @dot(%comm, %r, %r) : (!spmd.comm, !vector, !vector) -> f64
  %enough = arith.mulf %initial, %squared_tolerance : f64
  %iterations, %final = scf.while (%done = %c0, %rr = %initial) : (index, f64) -> (index, f64) {
    %is_large = arith.cmpf ogt, %rr, %enough : f64
    scf.condition(%is_large) %done, %rr : index, f64
  } do {
  ^iterate(%done: index, %rr: f64):
    func.call @multiply(%comm, %above, %below, %p, %q)
      : (!spmd.comm, i32, i32, !vector, !vector) -> ()
    %pq = func.call @dot(%comm, %p, %q) : (!spmd.comm, !vector, !vector) -> f64
    %alpha = arith.divf %rr, %pq : f64
    %minus_alpha = arith.negf %alpha : f64
    func.call @combine(%alpha, %p, %one, %x) : (f64, !vector, f64, !vector) -> ()
    func.call @combine(%minus_alpha, %q, %one, %r) : (f64, !vector, f64, !vector) -> ()
    %next_rr = func.call @dot(%comm, %r, %r) : (!spmd.comm, !vector, !vector) -> f64
    %beta = arith.divf %next_rr, %rr : f64
    func.call @combine(%one, %r, %beta, %p) : (f64, !vector, f64, !vector) -> ()
    %next = arith.addi %done, %c1 : index
    scf.yield %next, %next_rr : index, f64
  }
  return %iterations : index
}

// This process's number of rows, and the ranks above and below it. With more processes than rows,
// the last ones get nothing and talk to the null peer.
func.func private @find_band(%comm: !spmd.comm, %size: i32) -> (index, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nobody = arith.constant -2 : i32
  %rank = spmd.getRankInComm(%comm)
  %processes = spmd.getSizeOfComm(%comm)
  %remaining = arith.subi %size, %rank : i32
  %share = arith.ceildivsi %remaining, %processes : i32
  %rows = arith.index_cast %share : i32 to index

  %busy = arith.minsi %size, %processes : i32
  %previous = arith.subi %rank, %one : i32
  %next = arith.addi %rank, %one : i32
  %is_busy = arith.cmpi slt, %rank, %busy : i32
  %is_later = arith.cmpi sgt, %rank, %zero : i32
  %has_above = arith.andi %is_busy, %is_later : i1
  %has_below = arith.cmpi slt, %next, %busy : i32
  %above = arith.select %has_above, %previous, %nobody : i32
  %below = arith.select %has_below, %next, %nobody : i32
  return %rows, %above, %below : index, i32, i32
}

func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %is_given = arith.cmpi sgt, %argc, %c1 : i32
  %size = scf.if %is_given -> i32 {
    %slot = llvm.getelementptr %argv[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
    %text = llvm.load %slot : !llvm.ptr -> !llvm.ptr
    %given = func.call @atoi(%text) : (!llvm.ptr) -> i32
    scf.yield %given : i32
  } else {
    %default = arith.constant 16 : i32
    scf.yield %default : i32
  }
  %has_points = arith.cmpi sgt, %size, %c0 : i32
  cf.assert %has_points, "usage: cg [SIZE], with a SIZE of 1 or more"

  spmd.init()
  %world = spmd.commWorld()
  %rows, %above, %below = call @find_band(%world, %size) : (!spmd.comm, i32) -> (index, i32, i32)
  %columns = arith.index_cast %size : i32 to index
  %points = arith.sitofp %size : i32 to f64
  %intervals = arith.addf %points, %one : f64
  %spacing = arith.divf %one, %intervals : f64
  %area = arith.mulf %spacing, %spacing : f64
  %x = call @create_vector(%rows, %columns, %zero) : (index, index, f64) -> !vector
  %b = call @create_vector(%rows, %columns, %area) : (index, index, f64) -> !vector
  %r = call @create_vector(%rows, %columns, %area) : (index, index, f64) -> !vector
  %p = call @create_vector(%rows, %columns, %area) : (index, index, f64) -> !vector
  %q = call @create_vector(%rows, %columns, %zero) : (index, index, f64) -> !vector
  %iterations = call @solve(%world, %above, %below, %x, %r, %p, %q)
    : (!spmd.comm, i32, i32, !vector, !vector, !vector, !vector) -> index

  // Each entry of b is the area of a mesh cell, so this product is the integral of x.
  %integral = call @dot(%world, %b, %x) : (!spmd.comm, !vector, !vector) -> f64
  %rank = spmd.getRankInComm(%world)
  %is_first = arith.cmpi eq, %rank, %c0 : i32
  scf.if %is_first {
    printf.print_format "integral {} after {} iterations\n", %integral : f64, %iterations : index
  }
  memref.dealloc %x : !vector
  memref.dealloc %b : !vector
  memref.dealloc %r : !vector
  memref.dealloc %p : !vector
  memref.dealloc %q : !vector
  spmd.finalize()
  return
}
