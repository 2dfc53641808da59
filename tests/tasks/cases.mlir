// The first argument is a letter, which chooses a case of test_target.py.
!matrix = !task.matrix<i64>
!tile = memref<?x?xi64>

func.func private @usleep(i32) -> i32
func.func private @memset(!llvm.ptr, i32, i64)
func.func private @cblas_daxpy(i32, f64, memref<?xf64>, i32, !llvm.ptr, i32)

func.func private @touch(%tile: !tile) {
  return
}

func.func private @touch_two(%tile: !tile, %other: !tile) {
  return
}

func.func private @announce(%tile: !tile) {
  printf.print_format "ran\n"
  return
}

// Slow enough for the tasks behind it to be submitted.
func.func private @set_late(%tile: !tile, %x: i64) {
  %c0 = arith.constant 0 : index
  %microseconds = arith.constant 50000 : i32
  %failed = call @usleep(%microseconds) : (i32) -> i32
  memref.store %x, %tile[%c0, %c0] : !tile
  return
}

func.func private @set_one(%tile: !tile) {
  %one = arith.constant 1 : i64
  call @set_late(%tile, %one) : (!tile, i64) -> ()
  return
}

func.func private @add(%into: !tile, %from: !tile) {
  %c0 = arith.constant 0 : index
  %x = memref.load %into[%c0, %c0] : !tile
  %y = memref.load %from[%c0, %c0] : !tile
  %sum = arith.addi %x, %y : i64
  memref.store %sum, %into[%c0, %c0] : !tile
  return
}

func.func private @multiply(%into: !tile, %from: !tile) {
  %c0 = arith.constant 0 : index
  %x = memref.load %into[%c0, %c0] : !tile
  %y = memref.load %from[%c0, %c0] : !tile
  %product = arith.muli %x, %y : i64
  memref.store %product, %into[%c0, %c0] : !tile
  return
}

func.func private @fixed(%i: index, %j: index, %rank: i32) -> i32 {
  return %rank : i32
}

// Rank 0 sets a tile, and rank 1 adds it to another.
func.func private @pass_on(%comm: !spmd.comm, %x: i64) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = task.create(%comm, %c1, %c2, %c1, %c1) cyclic(%c1, %c2) : !matrix
  task.submit @set_late(write %m[%c0, %c0], %x)
  task.submit @add(readwrite %m[%c0, %c1], read %m[%c0, %c0])
  return %m : !matrix
}

func.func @main(%argc: i32, %argv: memref<?xmemref<?xi8>>) {
  %c-1 = arith.constant -1 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c1024 = arith.constant 1024 : index
  %huge = arith.constant 262144 : index
  %word = memref.load %argv[%c1] : memref<?xmemref<?xi8>>
  %letter = memref.load %word[%c0] : memref<?xi8>
  %case = arith.index_cast %letter : i8 to index
  spmd.init()
  %world = spmd.commWorld()
  %size = spmd.getSizeOfComm(%world)
  %a = task.create(%world, %c3, %c3, %c2, %c2) cyclic(%c1, %c1) : !matrix
  scf.index_switch %case
  case 97 {
    task.submit @touch(write %a[%c1, %c2])
    scf.yield
  }
  case 98 {
    %v = task.create(%world, %c3, %c1) cyclic(%c1) : !task.vector<i64>
    %owner = task.owner %v[%c-1]
    scf.yield
  }
  case 99 {
    task.submit @touch(read %a[%c0, %c0]) on %size
    scf.yield
  }
  case 100 {
    task.submit @touch(reduce %a[%c0, %c0])
    scf.yield
  }
  case 101 {
    %b = task.create(%world, %c3, %c3, %c2, %c2) owner @fixed(%size) : !matrix
    scf.yield
  }
  case 102 {
    %b = task.create(%world, %c3, %c3, %c1, %c1) cyclic(%c2, %c2) : !matrix
    scf.yield
  }
  case 103 {
    %b = task.create(%world, %c3, %c3, %c1, %c1) cyclic(%c1, %c0) : !matrix
    scf.yield
  }
  case 104 {
    %b = task.create(%world, %c3, %c3, %c0, %c1) cyclic(%c1, %c1) : !matrix
    scf.yield
  }
  case 105 {
    %b = task.create(%world, %huge, %huge, %huge, %huge) cyclic(%c1, %c1) : !matrix
    scf.yield
  }
  case 106 {
    %copy = memref.alloca() : memref<4x1xi64>
    task.fetch %a[%c0, %c0] to %copy
    scf.yield
  }
  case 107 {
    task.free(%a)
    task.wait(%a)
    scf.yield
  }
  case 108 {
    %self = spmd.commSelf()
    %b = task.create(%self, %c3, %c3, %c2, %c2) cyclic(%c1, %c1) : !matrix
    task.submit @touch_two(readwrite %a[%c0, %c0], read %b[%c0, %c0])
    scf.yield
  }
  case 109 {
    %twin = spmd.commDup(%world)
    %b = task.create(%twin, %c3, %c3, %c2, %c2) cyclic(%c1, %c1) : !matrix
    task.submit @touch_two(readwrite %a[%c0, %c0], read %b[%c0, %c0])
    scf.yield
  }
  case 119 {
    // The processes use two communicators in opposite orders, and one has made a third before.
    %zero = arith.constant 0 : i32
    %three = arith.constant 3 : i64
    %seven = arith.constant 7 : i64
    %rank = spmd.getRankInComm(%world)
    %is_first = arith.cmpi eq, %rank, %zero : i32
    scf.if %is_first {
      %self = spmd.commSelf()
      %own = spmd.commDup(%self)
    }
    %twin = spmd.commDup(%world)
    %x, %y = scf.if %is_first -> (!matrix, !matrix) {
      %x = func.call @pass_on(%world, %three) : (!spmd.comm, i64) -> !matrix
      %y = func.call @pass_on(%twin, %seven) : (!spmd.comm, i64) -> !matrix
      scf.yield %x, %y : !matrix, !matrix
    } else {
      %y = func.call @pass_on(%twin, %seven) : (!spmd.comm, i64) -> !matrix
      %x = func.call @pass_on(%world, %three) : (!spmd.comm, i64) -> !matrix
      scf.yield %x, %y : !matrix, !matrix
    }
    spmd.commDestroy(%twin)
    %copy = memref.alloca() : memref<1x1xi64>
    task.fetch %x[%c0, %c1] to %copy
    %from_x = memref.load %copy[%c0, %c0] : memref<1x1xi64>
    task.fetch %y[%c0, %c1] to %copy
    %from_y = memref.load %copy[%c0, %c0] : memref<1x1xi64>
    printf.print_format "{} {}\n", %from_x : i64, %from_y : i64
    scf.yield
  }
  case 120 {
    // (0 + 1) * 3 + 3, where the operands become ready in the opposite order.
    %three = arith.constant 3 : i64
    %t = task.create(%world, %c1, %c1, %c1, %c1) cyclic(%c1, %c1) : !matrix
    %x = task.create(%world, %c3, %c1, %c1, %c1) cyclic(%c1, %c1) : !matrix
    task.reduction %t init @set_one combine @multiply
    task.submit @set_late(write %x[%c2, %c0], %three)
    task.submit @touch_two(readwrite %x[%c1, %c0], read %x[%c2, %c0])
    task.submit @set_late(write %x[%c1, %c0], %three)
    task.submit @touch_two(readwrite %x[%c0, %c0], read %x[%c1, %c0])
    task.submit @set_one(write %x[%c0, %c0])
    task.submit @add(commute %t[%c0, %c0], read %x[%c0, %c0])
    task.submit @multiply(reduce %t[%c0, %c0], read %x[%c1, %c0])
    task.submit @add(commute %t[%c0, %c0], read %x[%c2, %c0])
    %copy = memref.alloca() : memref<1x1xi64>
    task.fetch %t[%c0, %c0] to %copy
    %result = memref.load %copy[%c0, %c0] : memref<1x1xi64>
    printf.print_format "{}\n", %result : i64
    scf.yield
  }
  case 121 {
    // External functions as kernels. Eight bytes of 64 are the number 32.50196078431372.
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %byte = arith.constant 64 : i32
    %bytes = arith.constant 8 : i64
    %factor = arith.constant -2.0 : f64
    %v = task.create(%world, %c3, %c2) cyclic(%c2) : !task.vector<f64>
    task.submit @memset(write %v[%c1], %byte, %bytes)
    task.submit @cblas_daxpy(%one, %factor, read %v[%c1], %two, readwrite %v[%c0], %one)
    %copy = memref.alloca() : memref<2xf64>
    task.fetch %v[%c0] to %copy
    %x = memref.load %copy[%c0] : memref<2xf64>
    %y = memref.load %copy[%c1] : memref<2xf64>
    printf.print_format "{} {}\n", %x : f64, %y : f64
    scf.yield
  }
  default {
    // 512 GiB, of which two tiles are used. Nothing but finalize waits for the task.
    %b = task.create(%world, %huge, %huge, %c1024, %c1024) cyclic(%c1, %c2) : !matrix
    task.submit @touch_two(readwrite %b[%c0, %c0], read %b[%c0, %c1])
    task.submit @announce(readwrite %b[%c0, %c0])
  }
  spmd.finalize()
  return
}
