// Every operation of the mpi dialect, and its handles in functions, regions, branches and memory.
// Runs on four processes, of which rank 0 prints.
memref.global "private" @kept : memref<!mpi.comm> = uninitialized

func.func private @show(%value: i32) {
  %zero = arith.constant 0 : i32
  %rank = mpi.comm_rank : i32
  %is_first = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_first {
    printf.print_format "{}\n", %value : i32
  }
  return
}

func.func private @show_buffer(%buffer: memref<i32>) {
  %value = memref.load %buffer[] : memref<i32>
  call @show(%value) : (i32) -> ()
  return
}

// Shows 1 for success, and 2 for an invalid communicator.
func.func private @show_code(%code: !mpi.retval) {
  %class = mpi.error_class %code : !mpi.retval
  %is_success = mpi.retval_check %class = <MPI_SUCCESS> : i1
  %is_comm = mpi.retval_check %code = <MPI_ERR_COMM> : i1
  %low = arith.extui %is_success : i1 to i32
  %high = arith.extui %is_comm : i1 to i32
  %twice = arith.addi %high, %high : i32
  %both = arith.addi %low, %twice : i32
  call @show(%both) : (i32) -> ()
  return
}

func.func private @start_receive(%into: memref<i32>, %tag: i32, %source: i32, %comm: !mpi.comm)
    -> (!mpi.retval, !mpi.request) {
  %code, %request = mpi.irecv(%into, %tag, %source, %comm)
      : memref<i32>, i32, i32 -> !mpi.retval, !mpi.request
  return %code, %request : !mpi.retval, !mpi.request
}

func.func private @choose(%first: i1, %a: !mpi.comm, %b: !mpi.comm) -> !mpi.comm {
  cf.cond_br %first, ^chosen(%a : !mpi.comm), ^chosen(%b : !mpi.comm)
^chosen(%comm: !mpi.comm):
  return %comm : !mpi.comm
}

func.func private @reduce_in_every_way(%mine: memref<i32>, %all: memref<i32>, %comm: !mpi.comm) {
  mpi.allreduce(%mine, %all, MPI_SUM, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_PROD, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_MIN, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_MAX, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_LAND, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_LOR, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_LXOR, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_BAND, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_BOR, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  mpi.allreduce(%mine, %all, MPI_BXOR, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%all) : (memref<i32>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %tag = arith.constant 17 : i32
  %started = mpi.init : !mpi.retval
  call @show_code(%started) : (!mpi.retval) -> ()  // PRINTS: 1
  %world = mpi.comm_world : !mpi.comm
  %ranked, %rank = mpi.comm_rank(%world) : !mpi.retval, i32
  %size = mpi.comm_size(%world) : i32
  call @show(%size) : (i32) -> ()  // PRINTS: 4
  %mine = memref.alloca() : memref<i32>
  %got = memref.alloca() : memref<i32>
  %number = arith.addi %rank, %three : i32
  memref.store %number, %mine[] : memref<i32>

  // A ring, whose requests wait in memory.
  %next = arith.addi %rank, %one : i32
  %right = arith.remsi %next, %size : i32
  %wrapped = arith.addi %rank, %size : i32
  %previous = arith.subi %wrapped, %one : i32
  %left = arith.remsi %previous, %size : i32
  %requests = memref.alloca() : memref<2x!mpi.request>
  %posted, %receive = call @start_receive(%got, %tag, %left, %world)
      : (memref<i32>, i32, i32, !mpi.comm) -> (!mpi.retval, !mpi.request)
  %send = mpi.isend(%mine, %tag, %right, %world) : memref<i32>, i32, i32 -> !mpi.request
  memref.store %receive, %requests[%c0] : memref<2x!mpi.request>
  memref.store %send, %requests[%c1] : memref<2x!mpi.request>
  %waited = scf.for %i = %c0 to %c2 step %c1 iter_args(%code = %posted) -> (!mpi.retval) {
    %request = memref.load %requests[%i] : memref<2x!mpi.request>
    %done = mpi.wait(%request) : !mpi.request -> !mpi.retval
    scf.yield %done : !mpi.retval
  }
  call @show_code(%waited) : (!mpi.retval) -> ()  // PRINTS: 1
  call @show_buffer(%got) : (memref<i32>) -> ()  // PRINTS: 6

  // Odd ranks send to the even rank before them, in LLVM 19's forms. With tag and peer swapped,
  // the peer would not exist.
  %colour = arith.remsi %rank, %two : i32
  %is_odd = arith.cmpi eq, %colour, %one : i32
  scf.if %is_odd {
    mpi.send(%mine, %tag, %left) : memref<i32>, i32, i32
  } else {
    %received = mpi.recv(%got, %tag, %right) : memref<i32>, i32, i32 -> !mpi.retval
  }
  call @show_buffer(%got) : (memref<i32>) -> ()  // PRINTS: 4

  // The even and the odd ranks, each in reverse order.
  %key = arith.subi %size, %rank : i32
  %split, %half = mpi.comm_split(%world, %colour, %key) : !mpi.retval, !mpi.comm
  %place = memref.get_global @kept : memref<!mpi.comm>
  memref.store %half, %place[] : memref<!mpi.comm>
  %loaded = memref.load %place[] : memref<!mpi.comm>
  %comm = call @choose(%false, %world, %loaded) : (i1, !mpi.comm, !mpi.comm) -> !mpi.comm
  %half_rank = mpi.comm_rank(%comm) : i32
  call @show(%half_rank) : (i32) -> ()  // PRINTS: 1
  mpi.allreduce(%mine, %got, MPI_SUM, %comm) : memref<i32>, memref<i32>
  call @show_buffer(%got) : (memref<i32>) -> ()  // PRINTS: 8
  mpi.allreduce(%got, %got, MPI_SUM, %world) : memref<i32>, memref<i32>
  call @show_buffer(%got) : (memref<i32>) -> ()  // PRINTS: 36
  %met = mpi.barrier(%comm) -> !mpi.retval
  call @show_code(%met) : (!mpi.retval) -> ()  // PRINTS: 1

  // Of 3, 4, 5 and 6, in the order of the function:
  // PRINTS: 18
  // PRINTS: 360
  // PRINTS: 3
  // PRINTS: 6
  // PRINTS: 1
  // PRINTS: 1
  // PRINTS: 0
  // PRINTS: 0
  // PRINTS: 7
  // PRINTS: 4
  call @reduce_in_every_way(%mine, %got, %world) : (memref<i32>, memref<i32>, !mpi.comm) -> ()
  mpi.finalize
  return
}
