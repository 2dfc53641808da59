// The Cholesky factorisation A = L L' as a task graph, with kernels from BLAS and LAPACK.
//
//     spmdc run -n 4 --target=starpu examples/cholesky.mlir -- N TILE
//
// A is N by N, in tiles of TILE by TILE. Only the tiles on and below the diagonal are used, and L
// replaces them. Each task runs on the owner of the tile that it changes.
//
// It prints the speed, and the residual |A - L L'| / |A| in the Frobenius norm of those tiles.

!matrix = !task.matrix<f64>
!tile = memref<?x?xf64>

module attributes {spmd.link = ["openblas"]} {

func.func private @strtol(!llvm.ptr, !llvm.ptr, i32) -> i64
func.func private @cblas_dgemm(i32, i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, !llvm.ptr, i32,
                               f64, !llvm.ptr, i32)
func.func private @cblas_dsyrk(i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, f64, !llvm.ptr, i32)
func.func private @cblas_dtrsm(i32, i32, i32, i32, i32, i32, i32, f64, !llvm.ptr, i32,
                               !llvm.ptr, i32)
func.func private @dpotrf_(!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64)

func.func private @factorise(%A: !matrix, %tiles: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %k = %c0 to %tiles step %c1 {
    %next = arith.addi %k, %c1 : index
    task.submit @potrf(readwrite %A[%k, %k])
    scf.for %i = %next to %tiles step %c1 {
      task.submit @trsm(read %A[%k, %k], readwrite %A[%i, %k])
    }
    scf.for %i = %next to %tiles step %c1 {
      task.submit @syrk(read %A[%i, %k], commute %A[%i, %i])
      scf.for %j = %next to %i step %c1 {
        task.submit @gemm(read %A[%i, %k], read %A[%j, %k], commute %A[%i, %j])
      }
    }
  }
  return
}

// Replaces a by l, with l l' = a and zeros above the diagonal.
func.func private @potrf(%a: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %single = arith.constant 1 : i64
  %success = arith.constant 0 : i32
  %zero = arith.constant 0.0 : f64
  // LAPACK stores by columns, so its upper triangle, U, is the lower one here.
  %letter_u = arith.constant 85 : i8
  %at_a, %n, %same = call @unpack(%a) : (!tile) -> (!llvm.ptr, i32, i32)
  %triangle = llvm.alloca %single x i8 : (i64) -> !llvm.ptr
  %order = llvm.alloca %single x i32 : (i64) -> !llvm.ptr
  %info = llvm.alloca %single x i32 : (i64) -> !llvm.ptr
  llvm.store %letter_u, %triangle : i8, !llvm.ptr
  llvm.store %n, %order : i32, !llvm.ptr
  call @dpotrf_(%triangle, %order, %at_a, %order, %info, %single)
    : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> ()
  %status = llvm.load %info : !llvm.ptr -> i32
  %is_done = arith.cmpi eq, %status, %success : i32
  cf.assert %is_done, "the matrix is not positive definite"
  %rows = memref.dim %a, %c0 : !tile
  scf.for %i = %c0 to %rows step %c1 {
    %right = arith.addi %i, %c1 : index
    scf.for %j = %right to %rows step %c1 {
      memref.store %zero, %a[%i, %j] : !tile
    }
  }
  return
}

// Replaces a by x, with x l' = a.
func.func private @trsm(%l: !tile, %a: !tile) {
  %row_major = arith.constant 101 : i32
  %transposed = arith.constant 112 : i32
  %lower = arith.constant 122 : i32
  %non_unit = arith.constant 131 : i32
  %right = arith.constant 142 : i32
  %one = arith.constant 1.0 : f64
  %at_l, %l_rows, %l_columns = call @unpack(%l) : (!tile) -> (!llvm.ptr, i32, i32)
  %at_a, %m, %n = call @unpack(%a) : (!tile) -> (!llvm.ptr, i32, i32)
  call @cblas_dtrsm(%row_major, %right, %lower, %transposed, %non_unit, %m, %n, %one, %at_l, %n,
                    %at_a, %n)
    : (i32, i32, i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, !llvm.ptr, i32) -> ()
  return
}

// c -= a a', on and below the diagonal.
func.func private @syrk(%a: !tile, %c: !tile) {
  %row_major = arith.constant 101 : i32
  %as_is = arith.constant 111 : i32
  %lower = arith.constant 122 : i32
  %one = arith.constant 1.0 : f64
  %minus_one = arith.constant -1.0 : f64
  %at_a, %n, %k = call @unpack(%a) : (!tile) -> (!llvm.ptr, i32, i32)
  %at_c, %c_rows, %c_columns = call @unpack(%c) : (!tile) -> (!llvm.ptr, i32, i32)
  call @cblas_dsyrk(%row_major, %lower, %as_is, %n, %k, %minus_one, %at_a, %k, %one, %at_c, %n)
    : (i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, f64, !llvm.ptr, i32) -> ()
  return
}

// c -= a b'
func.func private @gemm(%a: !tile, %b: !tile, %c: !tile) {
  %row_major = arith.constant 101 : i32
  %as_is = arith.constant 111 : i32
  %transposed = arith.constant 112 : i32
  %one = arith.constant 1.0 : f64
  %minus_one = arith.constant -1.0 : f64
  %at_a, %m, %k = call @unpack(%a) : (!tile) -> (!llvm.ptr, i32, i32)
  %at_b, %n, %b_columns = call @unpack(%b) : (!tile) -> (!llvm.ptr, i32, i32)
  %at_c, %c_rows, %c_columns = call @unpack(%c) : (!tile) -> (!llvm.ptr, i32, i32)
  call @cblas_dgemm(%row_major, %as_is, %transposed, %m, %n, %k, %minus_one, %at_a, %k, %at_b, %k,
                    %one, %at_c, %n)
    : (i32, i32, i32, i32, i32, i32, f64, !llvm.ptr, i32, !llvm.ptr, i32, f64, !llvm.ptr, i32) -> ()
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

// A(i, j) = 1 / (1 + |i - j|) + 1 / (1 + i + j). Both terms are positive definite.
func.func private @entry(%i: index, %j: index) -> f64 {
  %low = arith.minui %i, %j : index
  %high = arith.maxui %i, %j : index
  %distance = arith.subi %high, %low : index
  %sum = arith.addi %i, %j : index
  %toeplitz = call @decay(%distance) : (index) -> f64
  %hilbert = call @decay(%sum) : (index) -> f64
  %entry = arith.addf %toeplitz, %hilbert : f64
  return %entry : f64
}

// 1 / (1 + k)
func.func private @decay(%k: index) -> f64 {
  %one = arith.constant 1.0 : f64
  %whole = arith.index_cast %k : index to i64
  %real = arith.sitofp %whole : i64 to f64
  %divisor = arith.addf %one, %real : f64
  %quotient = arith.divf %one, %divisor : f64
  return %quotient : f64
}

// Sets a block of A from its top left corner.
func.func private @fill(%t: !tile, %top: index, %left: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows, %columns = call @shape(%t) : (!tile) -> (index, index)
  scf.for %i = %c0 to %rows step %c1 {
    %row = arith.addi %top, %i : index
    scf.for %j = %c0 to %columns step %c1 {
      %column = arith.addi %left, %j : index
      %value = func.call @entry(%row, %column) : (index, index) -> f64
      memref.store %value, %t[%i, %j] : !tile
    }
  }
  return
}

func.func private @fill_all(%A: !matrix, %tiles: index, %tile: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %j = %c0 to %tiles step %c1 {
    scf.for %i = %j to %tiles step %c1 {
      %top = arith.muli %i, %tile : index
      %left = arith.muli %j, %tile : index
      task.submit @fill(write %A[%i, %j], %top, %left)
    }
  }
  return
}

func.func private @zero(%sum: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  memref.store %zero, %sum[%c0] : memref<?xf64>
  return
}

func.func private @add(%into: memref<?xf64>, %from: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %old = memref.load %into[%c0] : memref<?xf64>
  %share = memref.load %from[%c0] : memref<?xf64>
  %new = arith.addf %old, %share : f64
  memref.store %new, %into[%c0] : memref<?xf64>
  return
}

func.func private @add_squares(%t: !tile, %sum: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows, %columns = call @shape(%t) : (!tile) -> (index, index)
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %t[%i, %j] : !tile
      %square = arith.mulf %x, %x : f64
      %old = memref.load %sum[%c0] : memref<?xf64>
      %new = arith.addf %old, %square : f64
      memref.store %new, %sum[%c0] : memref<?xf64>
    }
  }
  return
}

func.func private @norm(%comm: !spmd.comm, %A: !matrix, %tiles: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = task.create(%comm, %c1, %c1) cyclic(%c1) : !task.vector<f64>
  task.reduction %sum init @zero combine @add
  scf.for %j = %c0 to %tiles step %c1 {
    scf.for %i = %j to %tiles step %c1 {
      %owner = task.owner %A[%i, %j]
      task.submit @add_squares(read %A[%i, %j], reduce %sum[%c0]) on %owner
    }
  }
  %total = memref.alloca() : memref<1xf64>
  task.fetch %sum[%c0] to %total
  task.free(%sum)
  %squares = memref.load %total[%c0] : memref<1xf64>
  %norm = math.sqrt %squares : f64
  return %norm : f64
}

// Takes L L' from a fresh copy of A.
func.func private @residual(%comm: !spmd.comm, %A: !matrix, %L: !matrix, %tiles: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = call @norm(%comm, %A, %tiles) : (!spmd.comm, !matrix, index) -> f64
  scf.for %k = %c0 to %tiles step %c1 {
    scf.for %j = %k to %tiles step %c1 {
      scf.for %i = %j to %tiles step %c1 {
        task.submit @gemm(read %L[%i, %k], read %L[%j, %k], commute %A[%i, %j])
      }
    }
  }
  %error = call @norm(%comm, %A, %tiles) : (!spmd.comm, !matrix, index) -> f64
  %residual = arith.divf %error, %size : f64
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
  cf.assert %is_valid, "N and TILE must be whole numbers from 1 to 2147483647"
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

func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %root = arith.constant 0 : i32
  %first = arith.constant 1 : i32
  %second = arith.constant 2 : i32
  %words = arith.constant 3 : i32
  %is_complete = arith.cmpi eq, %argc, %words : i32
  cf.assert %is_complete, "usage: cholesky N TILE"
  %n = call @read_number(%argv, %first) : (!llvm.ptr, i32) -> index
  %tile = call @read_number(%argv, %second) : (!llvm.ptr, i32) -> index

  spmd.init()
  %world = spmd.commWorld()
  %size = spmd.getSizeOfComm(%world)
  %processes = arith.index_cast %size : i32 to index
  %r, %c = call @choose_grid(%processes) : (index) -> (index, index)
  %tiles = arith.ceildivui %n, %tile : index
  %L = task.create(%world, %n, %n, %tile, %tile) cyclic(%r, %c) : !matrix
  call @fill_all(%L, %tiles, %tile) : (!matrix, index, index) -> ()
  task.wait(%L)

  spmd.barrier(%world)
  %start = spmd.wtime()
  call @factorise(%L, %tiles) : (!matrix, index) -> ()
  task.wait(%L)
  spmd.barrier(%world)
  %end = spmd.wtime()

  %A = task.create(%world, %n, %n, %tile, %tile) cyclic(%r, %c) : !matrix
  call @fill_all(%A, %tiles, %tile) : (!matrix, index, index) -> ()
  %residual = call @residual(%world, %A, %L, %tiles) : (!spmd.comm, !matrix, !matrix, index) -> f64
  task.free(%A)
  task.free(%L)

  %rank = spmd.getRankInComm(%world)
  %is_root = arith.cmpi eq, %rank, %root : i32
  scf.if %is_root {
    %gflop_per_cube = arith.constant 0.333333333e-9 : f64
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
