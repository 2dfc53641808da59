// Times a loop of remote accesses, and after each timing the direct puts of direct_put.h.
//
//     transfers LOOP DIRECT ROUNDS
//
// DIRECT is 0 for one bulk put, and 1 for a put of each element. Rank 0 prints both times in each
// round, and at the end a checksum of all that was moved and computed.

func.func private @atoi(!llvm.ptr) -> i32
func.func private @open_direct(i64)
func.func private @close_direct()
func.func private @put_directly(i32)
func.func private @put_each_directly(i32)

func.func private @argument(%argv: !llvm.ptr, %position: i32) -> index {
  %slot = llvm.getelementptr %argv[%position] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
  %text = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %number = call @atoi(%text) : (!llvm.ptr) -> i32
  %value = arith.index_cast %number : i32 to index
  return %value : index
}

func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 65536 : index
  %bytes = arith.constant 524288 : i64
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %third = arith.constant 3 : i32
  %nothing = arith.constant 0 : i64
  %three = arith.constant 3 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %above = arith.addi %rank, %one : i32
  %right = arith.remsi %above, %size : i32
  %prints = arith.cmpi eq, %rank, %zero : i32
  %loop = func.call @argument(%argv, %one) : (!llvm.ptr, i32) -> index
  %direct = func.call @argument(%argv, %two) : (!llvm.ptr, i32) -> index
  %rounds = func.call @argument(%argv, %third) : (!llvm.ptr, i32) -> index
  %is_bulk = arith.cmpi eq, %direct, %c0 : index
  func.call @open_direct(%bytes) : (i64) -> ()

  %inbox = spmd.malloc(%world, %bytes) : memref<?xi64, #spmd.pgas>
  %mine = memref.alloc(%n) : memref<?xi64>
  %other = memref.alloc(%n) : memref<?xi64>
  scf.for %i = %c0 to %n step %c1 {
    %value = arith.index_cast %i : index to i64
    memref.store %value, %mine[%i] : memref<?xi64>
    memref.store %value, %other[%i] : memref<?xi64>
    memref.store %nothing, %inbox[%i] : memref<?xi64, #spmd.pgas>
  }
  scf.for %round = %c0 to %rounds step %c1 {
    spmd.barrier(%world)
    %start = spmd.wtime()
    scf.index_switch %loop
    // The loop of examples/put-loop.mlir.
    case 0 {
      scf.for %i = %c0 to %n step %c1 {
        %value = memref.load %mine[%i] : memref<?xi64>
        spmd.store %value, %inbox[%i] on %right : memref<?xi64, #spmd.pgas>
      }
      scf.yield
    }
    // Computed values, which need a buffer.
    case 1 {
      scf.for %i = %c0 to %n step %c1 {
        %value = memref.load %mine[%i] : memref<?xi64>
        %tripled = arith.muli %value, %three : i64
        spmd.store %tripled, %inbox[%i] on %right : memref<?xi64, #spmd.pgas>
      }
      scf.yield
    }
    // A target that changes with each iteration.
    case 2 {
      scf.for %i = %c0 to %n step %c1 {
        %turn = arith.index_cast %i : index to i32
        %ahead = arith.addi %turn, %rank : i32
        %side = arith.remsi %ahead, %two : i32
        %pe = arith.remsi %side, %size : i32
        %value = memref.load %mine[%i] : memref<?xi64>
        spmd.store %value, %inbox[%i] on %pe : memref<?xi64, #spmd.pgas>
      }
      scf.yield
    }
    // A transfer, and work on other memory.
    default {
      spmd.put(%inbox, %mine, %right)
      scf.for %i = %c0 to %n step %c1 {
        %value = memref.load %other[%i] : memref<?xi64>
        %tripled = arith.muli %value, %three : i64
        memref.store %tripled, %other[%i] : memref<?xi64>
      }
      scf.yield
    }
    spmd.quiet(%world)
    %end = spmd.wtime()
    spmd.barrier(%world)
    %direct_start = spmd.wtime()
    scf.if %is_bulk {
      func.call @put_directly(%right) : (i32) -> ()
    } else {
      func.call @put_each_directly(%right) : (i32) -> ()
    }
    %direct_end = spmd.wtime()
    scf.if %prints {
      %ours = arith.subf %end, %start : f64
      %theirs = arith.subf %direct_end, %direct_start : f64
      printf.print_format "{} {}\n", %ours : f64, %theirs : f64
    }
  }
  spmd.barrier(%world)
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %nothing) -> (i64) {
    %moved = memref.load %inbox[%i] : memref<?xi64, #spmd.pgas>
    %computed = memref.load %other[%i] : memref<?xi64>
    %both = arith.addi %moved, %computed : i64
    %next = arith.addi %so_far, %both : i64
    scf.yield %next : i64
  }
  scf.if %prints {
    printf.print_format "{}\n", %sum : i64
  }
  func.call @close_direct() : () -> ()
  memref.dealloc %other : memref<?xi64>
  memref.dealloc %mine : memref<?xi64>
  spmd.free(%world, %inbox)
  spmd.finalize()
  return
}
