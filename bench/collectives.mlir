// Times generated collectives against the direct calls of direct.h, in turns within one job.
//
//     collectives COUNT CALLS ROUNDS
//
// Each timing is a line: the side's number, its seconds, and the last element of its result.
// Sides 0 and 1 are the generated and the direct allreduce; 2 and 3 are the broadcasts.

func.func private @atoi(!llvm.ptr) -> i32
func.func private @direct_start(index)
func.func private @direct_stop()
func.func private @direct_barrier()
func.func private @direct_allreduce(index) -> f64
func.func private @direct_bcast(index) -> f64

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
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %root = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %has_arguments = arith.cmpi sgt, %argc, %three : i32
  cf.assert %has_arguments, "usage: collectives COUNT CALLS ROUNDS"
  %count = call @argument(%argv, %one) : (!llvm.ptr, i32) -> index
  %calls = call @argument(%argv, %two) : (!llvm.ptr, i32) -> index
  %rounds = call @argument(%argv, %three) : (!llvm.ptr, i32) -> index

  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  %room = arith.muli %count, %c8 : index
  %bytes = arith.index_cast %room : index to i64
  %send = spmd.malloc(%world, %bytes) : memref<?xf64>
  %sum = spmd.malloc(%world, %bytes) : memref<?xf64>
  %shared = spmd.malloc(%world, %bytes) : memref<?xf64>
  %above = arith.addi %rank, %one : i32
  %own = arith.sitofp %above : i32 to f64
  scf.for %i = %c0 to %count step %c1 {
    memref.store %own, %send[%i] : memref<?xf64>
    memref.store %own, %shared[%i] : memref<?xf64>
  }
  %last = arith.subi %count, %c1 : index
  %is_last = arith.cmpi eq, %above, %size : i32
  call @direct_start(%count) : (index) -> ()

  scf.for %round = %c0 to %rounds step %c1 {
    scf.for %turn = %c0 to %c4 step %c1 {
      // In every other round the direct side goes first.
      %is_odd = arith.andi %round, %c1 : index
      %side = arith.xori %turn, %is_odd : index
      func.call @direct_barrier() : () -> ()
      %start = spmd.wtime()
      %result = scf.index_switch %side -> f64
      case 0 {
        scf.for %call = %c0 to %calls step %c1 {
          spmd.allreduce(%world, %send, %sum, %add)
        }
        %value = memref.load %sum[%last] : memref<?xf64>
        scf.yield %value : f64
      }
      case 1 {
        %value = func.call @direct_allreduce(%calls) : (index) -> f64
        scf.yield %value : f64
      }
      case 2 {
        scf.for %call = %c0 to %calls step %c1 {
          spmd.bcast(%world, %shared, %shared, %root)
        }
        %value = memref.load %shared[%last] : memref<?xf64>
        scf.yield %value : f64
      }
      default {
        %value = func.call @direct_bcast(%calls) : (index) -> f64
        scf.yield %value : f64
      }
      func.call @direct_barrier() : () -> ()
      %end = spmd.wtime()
      %seconds = arith.subf %end, %start : f64
      scf.if %is_last {
        printf.print_format "{} {} {}\n", %side : index, %seconds : f64, %result : f64
      }
    }
  }
  call @direct_stop() : () -> ()
  spmd.free(%world, %shared)
  spmd.free(%world, %sum)
  spmd.free(%world, %send)
  spmd.finalize()
  return
}
