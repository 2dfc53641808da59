// One tile of 1,000 doubles that rank 0 owns. The arguments are the tree (0 for flat, 1 for
// binomial, 2 for chain), and two sets of ranks as bit masks. Each rank of the first set adds
// rank + 1 to the tile, three times. Then each of the second prints the sum of the tile.

!vector = !task.vector<f64>
!tile = memref<?xf64>

func.func private @atoi(!llvm.ptr) -> i32

func.func private @zero(%t: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %length = memref.dim %t, %c0 : !tile
  scf.for %i = %c0 to %length step %c1 {
    memref.store %zero, %t[%i] : !tile
  }
  return
}

func.func private @add(%into: !tile, %from: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = memref.dim %into, %c0 : !tile
  scf.for %i = %c0 to %length step %c1 {
    %old = memref.load %into[%i] : !tile
    %share = memref.load %from[%i] : !tile
    %new = arith.addf %old, %share : f64
    memref.store %new, %into[%i] : !tile
  }
  return
}

func.func private @contribute(%t: !tile, %rank: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %whole = arith.addi %rank, %one : i32
  %share = arith.sitofp %whole : i32 to f64
  %length = memref.dim %t, %c0 : !tile
  scf.for %i = %c0 to %length step %c1 {
    %old = memref.load %t[%i] : !tile
    %new = arith.addf %old, %share : f64
    memref.store %new, %t[%i] : !tile
  }
  return
}

func.func private @show(%t: !tile, %rank: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %length = memref.dim %t, %c0 : !tile
  %total = scf.for %i = %c0 to %length step %c1 iter_args(%sum = %zero) -> f64 {
    %x = memref.load %t[%i] : !tile
    %next = arith.addf %sum, %x : f64
    scf.yield %next : f64
  }
  printf.print_format "rank {} has {}\n", %rank : i32, %total : f64
  return
}

func.func private @read_number(%argv: !llvm.ptr, %position: i32) -> i32 {
  %slot = llvm.getelementptr %argv[%position] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
  %text = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %number = call @atoi(%text) : (!llvm.ptr) -> i32
  return %number : i32
}

func.func private @is_member(%set: i32, %rank: i32) -> i1 {
  %shifted = arith.shrui %set, %rank : i32
  %is_member = arith.trunci %shifted : i32 to i1
  return %is_member : i1
}

func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = arith.constant 1000 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %tree_number = call @read_number(%argv, %one) : (!llvm.ptr, i32) -> i32
  %contributors = call @read_number(%argv, %two) : (!llvm.ptr, i32) -> i32
  %readers = call @read_number(%argv, %three) : (!llvm.ptr, i32) -> i32
  %tree = arith.index_cast %tree_number : i32 to index
  spmd.init()
  %world = spmd.commWorld()
  %size = spmd.getSizeOfComm(%world)
  %v = scf.index_switch %tree -> !vector
  case 0 {
    %flat = task.create(%world, %length, %length) cyclic(%c1) {tree = "flat"} : !vector
    scf.yield %flat : !vector
  }
  case 1 {
    %binomial = task.create(%world, %length, %length) cyclic(%c1) {tree = "binomial"} : !vector
    scf.yield %binomial : !vector
  }
  default {
    %chain = task.create(%world, %length, %length) cyclic(%c1) {tree = "chain"} : !vector
    scf.yield %chain : !vector
  }
  task.reduction %v init @zero combine @add
  scf.for %round = %zero to %three step %one : i32 {
    scf.for %rank = %zero to %size step %one : i32 {
      %contributes = func.call @is_member(%contributors, %rank) : (i32, i32) -> i1
      scf.if %contributes {
        task.submit @contribute(reduce %v[%c0], %rank) on %rank
      }
    }
  }
  scf.for %rank = %zero to %size step %one : i32 {
    %reads = func.call @is_member(%readers, %rank) : (i32, i32) -> i1
    scf.if %reads {
      task.submit @show(read %v[%c0], %rank) on %rank
    }
  }
  task.free(%v)
  spmd.finalize()
  return
}
