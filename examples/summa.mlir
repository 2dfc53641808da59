// The matrix product C += A B as a task graph, on LAYERS layers of r x c processes.
//
//     spmdc run -n 4 --target=starpu examples/summa.mlir -- N TILE VARIANT LAYERS
//
// The matrices are N by N, in tiles of TILE by TILE that the first layer owns. VARIANT is the
// matrix that stays in place: A, B or C. @multiply is the whole algorithm, and @place is all that
// differs between the variants. The transfers and the sums of partial results follow from them.
//
// It prints the speed, and the residual |C - P| / |P| in the Frobenius norm, where P is the same
// result made without tiles of A and B, messages or partial results.

!matrix = !task.matrix<f64>
!tile = memref<?x?xf64>

module attributes {spmd.link = ["openblas"]} {

func.func private @strtol(!llvm.ptr, !llvm.ptr, i32) -> i64
func.func private @cblas_dgemm(i32, i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, !llvm.ptr, i32,
                               f64, !llvm.ptr, i32)

func.func private @multiply(%A: !matrix, %B: !matrix, %C: !matrix, %tiles: index, %variant: index,
                            %r: index, %c: index, %h: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %l = %c0 to %tiles step %c1 {
    scf.for %i = %c0 to %tiles step %c1 {
      scf.for %j = %c0 to %tiles step %c1 {
        %rank = func.call @place(%variant, %i, %j, %l, %r, %c, %h)
          : (index, index, index, index, index, index, index) -> i32
        task.submit @gemm(read %A[%i, %l], read %B[%l, %j], reduce %C[%i, %j]) on %rank
      }
    }
  }
  return
}

// Where C(i, j) += A(i, l) B(l, j) runs. The variants 0, 1 and 2 keep A, B and C in place:
//
//     A:  l % c + c * (i % r) + r * c * (j % h)
//     B:  j % c + c * (l % r) + r * c * (i % h)
//     C:  j % c + c * (i % r) + r * c * (l % h)
func.func private @place(%variant: index, %i: index, %j: index, %l: index, %r: index, %c: index,
                         %h: index) -> i32 {
  %x, %y, %z = scf.index_switch %variant -> index, index, index
  case 0 { scf.yield %l, %i, %j : index, index, index }
  case 1 { scf.yield %j, %l, %i : index, index, index }
  default { scf.yield %j, %i, %l : index, index, index }
  %column = arith.remui %x, %c : index
  %row = arith.remui %y, %r : index
  %layer = arith.remui %z, %h : index
  %layer_size = arith.muli %r, %c : index
  %layer_start = arith.muli %layer_size, %layer : index
  %row_start = arith.muli %c, %row : index
  %in_layer = arith.addi %column, %row_start : index
  %position = arith.addi %in_layer, %layer_start : index
  %rank = arith.index_cast %position : index to i32
  return %rank : i32
}

// c += a b
func.func private @gemm(%a: !tile, %b: !tile, %c: !tile) {
  %row_major = arith.constant 101 : i32
  %as_is = arith.constant 111 : i32
  %one = arith.constant 1.0 : f64
  %at_a, %m, %k = call @unpack(%a) : (!tile) -> (!llvm.ptr, i32, i32)
  %at_b, %b_rows, %n = call @unpack(%b) : (!tile) -> (!llvm.ptr, i32, i32)
  %at_c, %c_rows, %c_columns = call @unpack(%c) : (!tile) -> (!llvm.ptr, i32, i32)
  call @cblas_dgemm(%row_major, %as_is, %as_is, %m, %n, %k, %one, %at_a, %k, %at_b, %n, %one,
                    %at_c, %n)
    : (i32, i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, !llvm.ptr, i32, f64, !llvm.ptr, i32) -> ()
  return
}

func.func private @zero(%t: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %rows, %columns = call @shape(%t) : (!tile) -> (index, index)
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      memref.store %zero, %t[%i, %j] : !tile
    }
  }
  return
}

func.func private @add(%into: !tile, %from: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows, %columns = call @shape(%into) : (!tile) -> (index, index)
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %old = memref.load %into[%i, %j] : !tile
      %share = memref.load %from[%i, %j] : !tile
      %sum = arith.addf %old, %share : f64
      memref.store %sum, %into[%i, %j] : !tile
    }
  }
  return
}

func.func private @shape(%t: !tile) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %t, %c0 : !tile
  %columns = memref.dim %t, %c1 : !tile
  return %rows, %columns : index, index
}

// A tile as BLAS takes it: its address, rows and columns.
func.func private @unpack(%t: !tile) -> (!llvm.ptr, i32, i32) {
  %address = "polygeist.memref2pointer"(%t) : (!tile) -> !llvm.ptr
  %rows, %columns = call @shape(%t) : (!tile) -> (index, index)
  %m = arith.index_cast %rows : index to i32
  %n = arith.index_cast %columns : index to i32
  return %address, %m, %n : !llvm.ptr, i32, i32
}

// A number in [-1, 1) that looks random, and depends only on the three given.
func.func private @random(%seed: index, %row: index, %column: index) -> f64 {
  %odd = arith.constant 6364136223846793005 : i64
  %half = arith.constant 32 : i64
  %range = arith.constant 9223372036854775808.0 : f64
  %s = arith.index_cast %seed : index to i64
  %i = arith.index_cast %row : index to i64
  %j = arith.index_cast %column : index to i64
  %from_s = arith.muli %s, %odd : i64
  %with_i = arith.addi %from_s, %i : i64
  %from_i = arith.muli %with_i, %odd : i64
  %with_j = arith.addi %from_i, %j : i64
  %from_j = arith.muli %with_j, %odd : i64
  %high = arith.shrui %from_j, %half : i64
  %folded = arith.xori %from_j, %high : i64
  %bits = arith.muli %folded, %odd : i64
  %large = arith.sitofp %bits : i64 to f64
  %number = arith.divf %large, %range : f64
  return %number : f64
}

// Sets a block from its top left corner. The seeds of A, B and C are 1, 2 and 3.
func.func private @fill(%t: !tile, %seed: index, %top: index, %left: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows, %columns = call @shape(%t) : (!tile) -> (index, index)
  scf.for %i = %c0 to %rows step %c1 {
    %row = arith.addi %top, %i : index
    scf.for %j = %c0 to %columns step %c1 {
      %column = arith.addi %left, %j : index
      %value = func.call @random(%seed, %row, %column) : (index, index, index) -> f64
      memref.store %value, %t[%i, %j] : !tile
    }
  }
  return
}

func.func private @fill_all(%X: !matrix, %seed: index, %tiles: index, %tile: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %tiles step %c1 {
    scf.for %j = %c0 to %tiles step %c1 {
      %top = arith.muli %i, %tile : index
      %left = arith.muli %j, %tile : index
      task.submit @fill(write %X[%i, %j], %seed, %top, %left)
    }
  }
  return
}

// Makes a block of P from whole rows of A and whole columns of B, and adds the squares of C - P and
// of P to the two sums.
func.func private @compare(%c: !tile, %top: index, %left: index, %n: index, %sums: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %rows, %columns = call @shape(%c) : (!tile) -> (index, index)
  %a = memref.alloc(%rows, %n) : !tile
  %b = memref.alloc(%n, %columns) : !tile
  %p = memref.alloc(%rows, %columns) : !tile
  call @fill(%a, %c1, %top, %c0) : (!tile, index, index, index) -> ()
  call @fill(%b, %c2, %c0, %left) : (!tile, index, index, index) -> ()
  call @fill(%p, %c3, %top, %left) : (!tile, index, index, index) -> ()
  call @gemm(%a, %b, %p) : (!tile, !tile, !tile) -> ()
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %found = memref.load %c[%i, %j] : !tile
      %wanted = memref.load %p[%i, %j] : !tile
      %error = arith.subf %found, %wanted : f64
      func.call @add_square(%sums, %c0, %error) : (!tile, index, f64) -> ()
      func.call @add_square(%sums, %c1, %wanted) : (!tile, index, f64) -> ()
    }
  }
  memref.dealloc %a : !tile
  memref.dealloc %b : !tile
  memref.dealloc %p : !tile
  return
}

func.func private @add_square(%sums: !tile, %which: index, %x: f64) {
  %c0 = arith.constant 0 : index
  %square = arith.mulf %x, %x : f64
  %old = memref.load %sums[%c0, %which] : !tile
  %sum = arith.addf %old, %square : f64
  memref.store %sum, %sums[%c0, %which] : !tile
  return
}

func.func private @residual(%comm: !spmd.comm, %C: !matrix, %n: index, %tiles: index,
                            %tile: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %sums = task.create(%comm, %c1, %c2, %c1, %c2) cyclic(%c1, %c1) : !matrix
  task.reduction %sums init @zero combine @add
  scf.for %i = %c0 to %tiles step %c1 {
    scf.for %j = %c0 to %tiles step %c1 {
      %top = arith.muli %i, %tile : index
      %left = arith.muli %j, %tile : index
      %owner = task.owner %C[%i, %j]
      task.submit @compare(read %C[%i, %j], %top, %left, %n, reduce %sums[%c0, %c0]) on %owner
    }
  }
  %totals = memref.alloca() : memref<1x2xf64>
  task.fetch %sums[%c0, %c0] to %totals
  task.free(%sums)
  %error = memref.load %totals[%c0, %c0] : memref<1x2xf64>
  %size = memref.load %totals[%c0, %c1] : memref<1x2xf64>
  %ratio = arith.divf %error, %size : f64
  %residual = math.sqrt %ratio : f64
  return %residual : f64
}

// A whole number from 1 to 2^31 - 1 on the command line.
func.func private @read_number(%argv: !llvm.ptr, %position: i32) -> index {
  %single = arith.constant 1 : i32
  %decimal = arith.constant 10 : i32
  %nul = arith.constant 0 : i8
  %least = arith.constant 1 : i64
  %most = arith.constant 2147483647 : i64
  %slot = llvm.getelementptr %argv[%position] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
  %text = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %end_cell = llvm.alloca %single x !llvm.ptr : (i32) -> !llvm.ptr
  %given = call @strtol(%text, %end_cell, %decimal) : (!llvm.ptr, !llvm.ptr, i32) -> i64
  %end = llvm.load %end_cell : !llvm.ptr -> !llvm.ptr
  %next = llvm.load %end : !llvm.ptr -> i8
  %is_whole = arith.cmpi eq, %next, %nul : i8
  %is_positive = arith.cmpi sge, %given, %least : i64
  %fits = arith.cmpi sle, %given, %most : i64
  %is_in_range = arith.andi %is_positive, %fits : i1
  %is_valid = arith.andi %is_whole, %is_in_range : i1
  cf.assert %is_valid, "N, TILE and LAYERS must be whole numbers from 1 to 2147483647"
  %number = arith.index_cast %given : i64 to index
  return %number : index
}

// The squarest grid of r x c processes, with r <= c.
func.func private @choose_grid(%processes: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %rows = %c1 to %processes step %c1 iter_args(%best = %c1) -> index {
    %square = arith.muli %rows, %rows : index
    %rest = arith.remui %processes, %rows : index
    %is_wide = arith.cmpi ule, %square, %processes : index
    %divides = arith.cmpi eq, %rest, %c0 : index
    %is_better = arith.andi %is_wide, %divides : i1
    %next = arith.select %is_better, %rows, %best : index
    scf.yield %next : index
  }
  %c = arith.divui %processes, %r : index
  return %r, %c : index, index
}

// 0, 1 or 2 for A, B or C.
func.func private @read_variant(%argv: !llvm.ptr) -> index {
  %nul = arith.constant 0 : i8
  %letter_a = arith.constant 65 : i8
  %variants = arith.constant 3 : i8
  %slot = llvm.getelementptr %argv[3] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %text = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %letter = llvm.load %text : !llvm.ptr -> i8
  %number = arith.subi %letter, %letter_a : i8
  %is_known = arith.cmpi ult, %number, %variants : i8
  cf.assert %is_known, "VARIANT must be A, B or C"
  %rest = llvm.getelementptr %text[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %next = llvm.load %rest : !llvm.ptr -> i8
  %is_alone = arith.cmpi eq, %next, %nul : i8
  cf.assert %is_alone, "VARIANT must be A, B or C"
  %variant = arith.index_cast %number : i8 to index
  return %variant : index
}

func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %root = arith.constant 0 : i32
  %first = arith.constant 1 : i32
  %second = arith.constant 2 : i32
  %fourth = arith.constant 4 : i32
  %words = arith.constant 5 : i32
  %is_complete = arith.cmpi eq, %argc, %words : i32
  cf.assert %is_complete, "usage: summa N TILE VARIANT LAYERS, where VARIANT is A, B or C"
  %n = call @read_number(%argv, %first) : (!llvm.ptr, i32) -> index
  %tile = call @read_number(%argv, %second) : (!llvm.ptr, i32) -> index
  %variant = call @read_variant(%argv) : (!llvm.ptr) -> index
  %h = call @read_number(%argv, %fourth) : (!llvm.ptr, i32) -> index

  spmd.init()
  %world = spmd.commWorld()
  %size = spmd.getSizeOfComm(%world)
  %processes = arith.index_cast %size : i32 to index
  %spare = arith.remui %processes, %h : index
  %is_even = arith.cmpi eq, %spare, %c0 : index
  cf.assert %is_even, "LAYERS must divide the number of processes"
  %layer_size = arith.divui %processes, %h : index
  %r, %c = call @choose_grid(%layer_size) : (index) -> (index, index)

  %tiles = arith.ceildivui %n, %tile : index
  %A = task.create(%world, %n, %n, %tile, %tile) cyclic(%r, %c) : !matrix
  %B = task.create(%world, %n, %n, %tile, %tile) cyclic(%r, %c) : !matrix
  %C = task.create(%world, %n, %n, %tile, %tile) cyclic(%r, %c) : !matrix
  task.reduction %C init @zero combine @add
  call @fill_all(%A, %c1, %tiles, %tile) : (!matrix, index, index, index) -> ()
  call @fill_all(%B, %c2, %tiles, %tile) : (!matrix, index, index, index) -> ()
  call @fill_all(%C, %c3, %tiles, %tile) : (!matrix, index, index, index) -> ()
  task.wait(%A)
  task.wait(%B)
  task.wait(%C)

  spmd.barrier(%world)
  %start = spmd.wtime()
  call @multiply(%A, %B, %C, %tiles, %variant, %r, %c, %h)
    : (!matrix, !matrix, !matrix, index, index, index, index, index) -> ()
  task.wait(%C)
  spmd.barrier(%world)
  %end = spmd.wtime()

  task.free(%A)
  task.free(%B)
  %residual = call @residual(%world, %C, %n, %tiles, %tile)
    : (!spmd.comm, !matrix, index, index, index) -> f64
  task.free(%C)

  %rank = spmd.getRankInComm(%world)
  %is_root = arith.cmpi eq, %rank, %root : i32
  scf.if %is_root {
    %gflop_per_cube = arith.constant 2.0e-9 : f64
    %three = arith.constant 3.0 : f64
    %whole = arith.index_cast %n : index to i64
    %order = arith.sitofp %whole : i64 to f64
    %cube = math.powf %order, %three : f64
    %work = arith.mulf %cube, %gflop_per_cube : f64
    %seconds = arith.subf %end, %start : f64
    %speed = arith.divf %work, %seconds : f64
    printf.print_format "residual {}\ngflops {}\n", %residual : f64, %speed : f64
  }
  spmd.finalize()
  return
}

}
