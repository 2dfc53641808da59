// Threads that do not communicate need the level FUNNELED, and no lock.
// target: mpi
// target: shmem
// has: -O2 -fopenmp FILE.c
// lacks: spmd_threads_communicate = true
// lacks: spmd_library_lock
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  par.sections {
    %rank = spmd.getRankInComm(%world)
    printf.print_format "{}\n", %rank : i32
  }, {
  }
  spmd.barrier(%world)
  spmd.finalize()
  return
}
// -----
// Speculative parts start no thread.
// lacks: openmp
// lacks: pthread
// lacks: MPI_Init_thread
func.func @main() {
  spmd.init()
  par.sections {
  }, {
  } {par.schedule = "speculative"}
  spmd.finalize()
  return
}
// -----
// Two processes enter two collectives in opposite orders, and threads pass messages in a chain.
// target: mpi
// target: shmem
// processes: 2
// has: spmd_threads_communicate = true
// prints: 1 1 19
// prints: 1 1 19
func.func private @sum(%comm: !spmd.comm, %cell: memref<i32>, %is_late: i1, %go: !par.event) {
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  scf.if %is_late {
    par.wait(%go)
    spmd.allreduce(%comm, %cell, %cell, %add)
  } else {
    par.signal(%go)
    spmd.allreduce(%comm, %cell, %cell, %add)
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nineteen = arith.constant 19 : i32
  spmd.init()
  %world = spmd.commWorld()
  %copy = spmd.commDup(%world)
  %rank = spmd.getRankInComm(%world)
  %other = arith.subi %one, %rank : i32
  %is_first = arith.cmpi eq, %rank, %zero : i32
  %is_second = arith.cmpi ne, %rank, %zero : i32
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  %last = memref.alloca() : memref<i32>
  memref.store %rank, %a[] : memref<i32>
  memref.store %rank, %b[] : memref<i32>
  %go = par.newEvent(%zero)
  par.sections {
    func.call @sum(%world, %a, %is_first, %go) : (!spmd.comm, memref<i32>, i1, !par.event) -> ()
  }, {
    func.call @sum(%copy, %b, %is_second, %go) : (!spmd.comm, memref<i32>, i1, !par.event) -> ()
  }
  scf.parallel (%i) = (%c0) to (%c20) step (%c1) {
    %tag = arith.index_cast %i : index to i32
    %next = arith.addi %tag, %one : i32
    %cell = memref.alloca() : memref<i32>
    memref.store %tag, %cell[] : memref<i32>
    %receives = arith.cmpi ne, %tag, %nineteen : i32
    scf.if %receives {
      spmd.recv(%world, %cell, %other, %next)
    }
    %sends = arith.cmpi ne, %tag, %zero : i32
    scf.if %sends {
      spmd.send(%world, %cell, %other, %tag) {isSynchronous = true}
    } else {
      memref.copy %cell, %last : memref<i32> to memref<i32>
    }
  }
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  %z = memref.load %last[] : memref<i32>
  printf.print_format "{} {} {}\n", %x : i32, %y : i32, %z : i32
  spmd.finalize()
  return
}
// -----
// A task's allocas and those of a function that has returned outlast the tasks that use them.
// prints: 0
// prints: 1
// prints: 2
// has: spmd_leave_blocks
func.func private @start(%value: index, %go: !par.event) {
  %cell = memref.alloca() : memref<index>
  memref.store %value, %cell[] : memref<index>
  par.spawn {
    %inner = memref.alloca() : memref<index>
    memref.copy %cell, %inner : memref<index> to memref<index>
    par.spawn {
      par.wait(%go)
      %kept = memref.load %inner[] : memref<index>
      printf.print_format "{}\n", %kept : index
    }
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %go = par.newEvent(%zero)
  scf.for %i = %c0 to %c3 step %c1 {
    func.call @start(%i, %go) : (index, !par.event) -> ()
  }
  scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
    par.signal(%go)
  }
  return
}
// -----
// A section polls a flag under a lock, which a later one's task sets. The lock is taken twice.
// prints: seen
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %is_unset = memref.alloca() : memref<i1>
  memref.store %true, %is_unset[] : memref<i1>
  par.sections {
    scf.while : () -> () {
      %goes_on = par.atomic "" -> (i1) {
        %value = memref.load %is_unset[] : memref<i1>
        scf.yield %value : i1
      }
      scf.condition(%goes_on)
    } do {
      scf.yield
    }
    printf.print_format "seen\n"
  }, {
    par.spawn {
      par.atomic "" {
        par.atomic "" {
          memref.store %false, %is_unset[] : memref<i1>
        }
      }
    }
  }
  return
}
// -----
// A reduction that uses a value of the iteration runs in order.
// prints: 23
func.func @main() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c0 = arith.constant 0 : index
  %result = scf.parallel (%i) = (%c1) to (%c5) step (%c1) init (%c0) -> index {
    %less = arith.subi %i, %c1 : index
    scf.reduce(%less : index) {
    ^bb0(%a: index, %b: index):
      %scaled = arith.muli %a, %i : index
      %both = arith.addi %scaled, %b : index
      scf.reduce.return %both : index
    }
  }
  printf.print_format "{}\n", %result : index
  return
}
// -----
// A failure in a section ends the program while another waits.
// stops: assertion failed: in a section
func.func @main() {
  %zero = arith.constant 0 : i32
  %false = arith.constant false
  %never = par.newEvent(%zero)
  par.sections {
    par.wait(%never)
  }, {
    cf.assert %false, "in a section"
  }
  return
}
// -----
// An event cannot start below 0.
// stops: the count of an event is negative
func.func @main() {
  %count = arith.constant -1 : i32
  %event = par.newEvent(%count)
  par.freeEvent(%event)
  return
}
// -----
// Threads make no communicators, not in calls either.
// target: mpi
// target: shmem
func.func private @copy(%comm: !spmd.comm) {
  // refused: cannot be compiled in a parallel loop, a section or a task
  %copy = spmd.commDup(%comm)
  return
}
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  par.spawn {
    func.call @copy(%world) : (!spmd.comm) -> ()
  }
  spmd.finalize()
  return
}
// -----
// NCCL serves one thread.
// target: nccl
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  par.spawn {
    // refused: only the first thread communicates
    spmd.barrier(%world)
  }
  spmd.finalize()
  return
}
// -----
// One thread waits for a remote update that answers a later thread's.
// target: mpi
// target: shmem
// processes: 2
// prints: 20
// prints: 20
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %first_other = arith.constant 1 : i32
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %bytes = arith.constant 8 : i64
  %all = arith.constant 20 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %other = arith.subi %first_other, %rank : i32
  %count = spmd.malloc(%world, %bytes) : memref<1xi64, #spmd.pgas>
  memref.store %zero, %count[%c0] : memref<1xi64, #spmd.pgas>
  spmd.barrier(%world)
  par.sections {
    spmd.waitUntil(%count, %all) {stringAttr = "GE"}
  }, {
    scf.parallel (%i) = (%c0) to (%c20) step (%c1) {
      spmd.atomic(%count, %other, %one) {stringAttr = "ADD"}
    }
    spmd.quiet(%world)
  }
  spmd.barrier(%world)
  %total = memref.load %count[%c0] : memref<1xi64, #spmd.pgas>
  printf.print_format "{}\n", %total : i64
  spmd.finalize()
  return
}
