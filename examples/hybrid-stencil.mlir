// A five-point stencil on processes and threads together.
//
//     OMP_NUM_THREADS=2 spmdc run -n 3 examples/hybrid-stencil.mlir
//
// The 24 rows of a plate are dealt out to at most 24 processes. In each step, two tasks trade the
// edge rows with the neighbours while a parallel loop updates the rows that need no halo.

!block = memref<?x18xi64>
!row = memref<18xi64, strided<[1], offset: ?>>

// Each cell becomes the mean of itself and its four neighbours, rounded down.
func.func private @relax(%u: !block, %next: !block, %from: index, %to: index) {
  %c1 = arith.constant 1 : index
  %c17 = arith.constant 17 : index
  %five = arith.constant 5 : i64
  scf.parallel (%i, %j) = (%from, %c1) to (%to, %c17) step (%c1, %c1) {
    %up = arith.subi %i, %c1 : index
    %down = arith.addi %i, %c1 : index
    %left = arith.subi %j, %c1 : index
    %right = arith.addi %j, %c1 : index
    %north = memref.load %u[%up, %j] : !block
    %south = memref.load %u[%down, %j] : !block
    %west = memref.load %u[%i, %left] : !block
    %east = memref.load %u[%i, %right] : !block
    %own = memref.load %u[%i, %j] : !block
    %vertical = arith.addi %north, %south : i64
    %horizontal = arith.addi %west, %east : i64
    %around = arith.addi %vertical, %horizontal : i64
    %all = arith.addi %around, %own : i64
    %mean = arith.divsi %all, %five : i64
    memref.store %mean, %next[%i, %j] : !block
  }
  return
}

// Sends one row to a neighbour, and receives another from the opposite one.
func.func private @shift(%comm: !spmd.comm, %u: !block, %edge: index, %to: i32, %halo: index,
                         %from: i32, %tag: i32) {
  %sent = memref.subview %u[%edge, 0] [1, 18] [1, 1] : !block to !row
  %received = memref.subview %u[%halo, 0] [1, 18] [1, 1] : !block to !row
  %sending = spmd.send(%comm, %sent, %to, %tag) {isBlocking = false}
  spmd.recv(%comm, %received, %from, %tag)
  spmd.wait(%sending)
  return
}

// A cell's number on the whole plate, from 1 on.
func.func private @place(%top: index, %i: index, %j: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %below = arith.addi %top, %i : index
  %row = arith.subi %below, %c1 : index
  %start = arith.muli %row, %c16 : index
  %place = arith.addi %start, %j : index
  %number = arith.index_cast %place : index to i64
  return %number : i64
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c17 = arith.constant 17 : index
  %c18 = arith.constant 18 : index
  %all_rows = arith.constant 24 : index
  %steps = arith.constant 10 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nobody = arith.constant -2 : i32
  %cold = arith.constant 0 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %me = arith.index_cast %rank : i32 to index
  %processes = arith.index_cast %size : i32 to index
  %has_rows = arith.cmpi sle, %processes, %all_rows : index
  cf.assert %has_rows, "there are more processes than rows"
  %before = arith.muli %me, %all_rows : index
  %through = arith.addi %before, %all_rows : index
  %top = arith.divsi %before, %processes : index
  %bottom = arith.divsi %through, %processes : index
  %rows = arith.subi %bottom, %top : index
  %end = arith.addi %rows, %c1 : index
  %height = arith.addi %rows, %c2 : index
  %lower = arith.subi %rank, %one : i32
  %higher = arith.addi %rank, %one : i32
  %is_first = arith.cmpi eq, %rank, %zero : i32
  %is_last = arith.cmpi eq, %higher, %size : i32
  %north = arith.select %is_first, %nobody, %lower : i32
  %south = arith.select %is_last, %nobody, %higher : i32

  %first = memref.alloc(%height) : !block
  %second = memref.alloc(%height) : !block
  scf.parallel (%i, %j) = (%c0, %c0) to (%height, %c18) step (%c1, %c1) {
    memref.store %cold, %first[%i, %j] : !block
    memref.store %cold, %second[%i, %j] : !block
  }
  scf.parallel (%i, %j) = (%c1, %c1) to (%end, %c17) step (%c1, %c1) {
    %place = func.call @place(%top, %i, %j) : (index, index, index) -> i64
    %square = arith.muli %place, %place : i64
    memref.store %square, %first[%i, %j] : !block
  }

  %last, %spare = scf.for %step = %c0 to %steps step %c1
      iter_args(%u = %first, %next = %second) -> (!block, !block) {
    par.barrier {
      par.spawn {
        func.call @shift(%world, %u, %c1, %north, %end, %south, %zero)
          : (!spmd.comm, !block, index, i32, index, i32, i32) -> ()
      }
      par.spawn {
        func.call @shift(%world, %u, %rows, %south, %c0, %north, %one)
          : (!spmd.comm, !block, index, i32, index, i32, i32) -> ()
      }
      func.call @relax(%u, %next, %c2, %rows) : (!block, !block, index, index) -> ()
    }
    func.call @relax(%u, %next, %c1, %c2) : (!block, !block, index, index) -> ()
    func.call @relax(%u, %next, %rows, %end) : (!block, !block, index, index) -> ()
    scf.yield %next, %u : !block, !block
  }

  %own_sum = scf.parallel (%i, %j) = (%c1, %c1) to (%end, %c17) step (%c1, %c1) init (%cold) -> i64 {
    %cell = memref.load %last[%i, %j] : !block
    %place = func.call @place(%top, %i, %j) : (index, index, index) -> i64
    %term = arith.muli %cell, %place : i64
    scf.reduce(%term : i64) {
    ^bb0(%a: i64, %b: i64):
      %both = arith.addi %a, %b : i64
      scf.reduce.return %both : i64
    }
  }
  %checksum = memref.alloca() : memref<i64>
  memref.store %own_sum, %checksum[] : memref<i64>
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  spmd.reduce(%world, %checksum, %checksum, %add, %zero)
  scf.if %is_first {
    %sum = memref.load %checksum[] : memref<i64>
    printf.print_format "checksum {}\n", %sum : i64
  }
  memref.dealloc %first : !block
  memref.dealloc %second : !block
  spmd.finalize()
  return
}
