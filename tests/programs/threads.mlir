// Every operation on threads. What is printed does not depend on their number or their timing.

memref.global "private" @counter : memref<i64> = dense<0>

func.func private @count(%amount: i64) {
  %counter = memref.get_global @counter : memref<i64>
  par.atomic "a \22lock\22 */ ??/" {
    %old = memref.load %counter[] : memref<i64>
    %new = arith.addi %old, %amount : i64
    memref.store %new, %counter[] : memref<i64>
  }
  return
}

func.func private @take_count() -> i64 {
  %zero = arith.constant 0 : i64
  %counter = memref.get_global @counter : memref<i64>
  %count = par.atomic "a \22lock\22 */ ??/" -> (i64) {
    %old = memref.load %counter[] : memref<i64>
    memref.store %zero, %counter[] : memref<i64>
    scf.yield %old : i64
  }
  return %count : i64
}

// The reductions have no neutral start, and the second is not commutative: it keeps the last value.
func.func private @reductions(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %below = arith.constant -4 : index
  %start = arith.constant 1000 : index
  %sum, %last = scf.parallel (%i, %j, %k) = (%c0, %below, %c1) to (%n, %c7, %c3) step (%c1, %c3, %c1)
      init (%start, %start) -> (index, index) {
    %product = arith.muli %i, %j : index
    %term = arith.addi %product, %k : index
    scf.reduce(%term, %term : index, index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }, {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  %dynamic = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c2, %c1) init (%start) -> index {
    scf.reduce(%j : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  } {par.schedule = "dynamic", par.chunk = 4}
  %nested = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
    %row = scf.parallel (%j) = (%c0) to (%i) step (%c1) init (%c1) -> index {
      scf.reduce(%c2 : index) {
      ^bb0(%a: index, %b: index):
        %both = arith.addi %a, %b : index
        scf.reduce.return %both : index
      }
    }
    scf.reduce(%row : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  } {par.schedule = "static", par.chunk = 3}
  printf.print_format "{} {} {} {}\n", %sum : index, %last : index, %dynamic : index, %nested : index
  return
}

func.func private @fill(%cells: memref<?xindex>, %value: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %cells, %c0 : memref<?xindex>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %value, %cells[%i] : memref<?xindex>
  }
  return
}

// Each iteration has allocas of its own. A speculative loop may then carry a dependence.
func.func private @allocas(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sums = memref.alloca(%n) : memref<?xindex>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %passed = memref.alloca(%n) : memref<?xindex>
    %own = memref.alloca(%n) : memref<?xindex>
    %small = memref.alloca() : memref<index>
    func.call @fill(%passed, %i) : (memref<?xindex>, index) -> ()
    memref.copy %passed, %own : memref<?xindex> to memref<?xindex>
    %value = memref.load %own[%i] : memref<?xindex>
    memref.store %value, %small[] : memref<index>
    %same = memref.load %small[] : memref<index>
    memref.store %same, %sums[%i] : memref<?xindex>
  } {par.schedule = "dynamic"}
  scf.parallel (%i) = (%c1) to (%n) step (%c1) {
    %before = arith.subi %i, %c1 : index
    %a = memref.load %sums[%before] : memref<?xindex>
    %b = memref.load %sums[%i] : memref<?xindex>
    %both = arith.addi %a, %b : index
    memref.store %both, %sums[%i] : memref<?xindex>
  } {par.schedule = "speculative"}
  %last = arith.subi %n, %c1 : index
  %total = memref.load %sums[%last] : memref<?xindex>
  par.sections {
    printf.print_format "prefix "
  }, {
    printf.print_format "sum {}\n", %total : index
  } {par.schedule = "speculative"}
  return
}

func.func private @fibonacci(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %is_small = arith.cmpi sle, %n, %one : i64
  %result = scf.if %is_small -> i64 {
    scf.yield %n : i64
  } else {
    %first = memref.alloca() : memref<i64>
    %second = memref.alloca() : memref<i64>
    %less = arith.subi %n, %one : i64
    %least = arith.subi %less, %one : i64
    par.barrier {
      par.spawn {
        %value = func.call @fibonacci(%less) : (i64) -> i64
        memref.store %value, %first[] : memref<i64>
      }
      %value = func.call @fibonacci(%least) : (i64) -> i64
      memref.store %value, %second[] : memref<i64>
    }
    %a = memref.load %first[] : memref<i64>
    %b = memref.load %second[] : memref<i64>
    %sum = arith.addi %a, %b : i64
    scf.yield %sum : i64
  }
  return %result : i64
}

// Returns before its tasks and theirs have ended. Each sees the depth that it was spawned with.
func.func private @branch(%depth: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  func.call @count(%one) : (i64) -> ()
  %goes_on = arith.cmpi sgt, %depth, %zero : i64
  scf.if %goes_on {
    scf.for %i = %zero to %two step %one : i64 {
      %less = arith.subi %depth, %one : i64
      par.spawn {
        func.call @branch(%less) : (i64) -> ()
      }
    }
  }
  return
}

// Each part waits for the one after it, so all must have started before the first can end.
func.func private @chain(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %slots = arith.addi %n, %c1 : index
  %events = memref.alloc(%slots) : memref<?x!par.event>
  scf.for %i = %c0 to %slots step %c1 {
    %event = par.newEvent(%zero)
    memref.store %event, %events[%i] : memref<?x!par.event>
  }
  %first = memref.load %events[%c0] : memref<?x!par.event>
  %last = memref.load %events[%n] : memref<?x!par.event>
  par.sections {
    par.wait(%first)
    printf.print_format "the chain has run\n"
  }, {
    %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
      %after = arith.addi %i, %c1 : index
      %awaited = memref.load %events[%after] : memref<?x!par.event>
      %own = memref.load %events[%i] : memref<?x!par.event>
      par.wait(%awaited)
      par.signal(%own)
      scf.reduce(%i : index) {
      ^bb0(%a: index, %b: index):
        %both = arith.addi %a, %b : index
        scf.reduce.return %both : index
      }
    } {par.schedule = "static"}
    %amount = arith.index_cast %sum : index to i64
    func.call @count(%amount) : (i64) -> ()
  }, {
    par.signal(%last)
  }
  scf.for %i = %c0 to %slots step %c1 {
    %event = memref.load %events[%i] : memref<?x!par.event>
    par.freeEvent(%event)
  }
  memref.dealloc %events : memref<?x!par.event>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c11 = arith.constant 11 : index
  %c40 = arith.constant 40 : index
  %six = arith.constant 6 : i64
  %twelve = arith.constant 12 : i64
  %once = arith.constant 1 : i32
  spmd.init()
  call @reductions(%c11) : (index) -> ()
  // PRINTS: 1352 52 1330 121
  call @reductions(%c0) : (index) -> ()
  // PRINTS: 1000 1000 1000 0
  call @allocas(%c40) : (index) -> ()
  // PRINTS: prefix sum 780
  %fibonacci = call @fibonacci(%twelve) : (i64) -> i64
  par.barrier {
    func.call @branch(%six) : (i64) -> ()
    scf.parallel (%i) = (%c0) to (%c40) step (%c1) {
      par.spawn {
        %amount = arith.index_cast %i : index to i64
        func.call @count(%amount) : (i64) -> ()
      }
    }
  }
  %counted = call @take_count() : () -> i64
  printf.print_format "{} {}\n", %fibonacci : i64, %counted : i64
  // PRINTS: 144 907
  call @chain(%c40) : (index) -> ()
  // PRINTS: the chain has run

  // Finalize joins the tasks that are outside any barrier, and so does the end of @main.
  %go = par.newEvent(%once)
  par.spawn {
    par.wait(%go)
    par.wait(%go)
    par.wait(%go)
    func.call @count(%six) : (i64) -> ()
  }
  par.spawn {
    par.signal(%go)
  }
  par.signal(%go)
  spmd.finalize()
  %joined = call @take_count() : () -> i64
  printf.print_format "{}\n", %joined : i64
  // PRINTS: 786
  par.spawn {
    par.wait(%go)
    printf.print_format "after @main\n"
    // PRINTS: after @main
    par.freeEvent(%go)
  }
  par.signal(%go)
  return
}
