//--- a phaser keeps the iterations of a loop in step | 1
// prints: 0 0 0 1 1 1
%gate = par.newEvent(%k0)
%gate2 = par.newEvent(%k0)
memref.store %k0, %a[%c0] : memref<1xi32>
%three = arith.addi %c1, %c2 : index
scf.parallel (%i) = (%c0) to (%three) step (%c1) {
  scf.for %phase = %k0 to %k2 step %k1 : i32 {
    printf.print_format "{} ", %phase : i32
    %is_odd = arith.cmpi eq, %phase, %k1 : i32
    %now = arith.select %is_odd, %gate, %gate2 : !par.event
    %is_last = par.atomic "arrivals" -> (i1) {
      %before = memref.load %a[%c0] : memref<1xi32>
      %full = arith.cmpi eq, %before, %k2 : i32
      %more = arith.addi %before, %k1 : i32
      %next = arith.select %full, %k0, %more : i32
      memref.store %next, %a[%c0] : memref<1xi32>
      scf.yield %full : i1
    }
    scf.if %is_last {
      par.signal(%now)
      par.signal(%now)
    } else {
      par.wait(%now)
    }
  }
}
//--- all of many iterations wait for the last, and are reduced | 1
// prints: 499500
%end = arith.constant 1000 : index
%final = arith.constant 999 : index
%gate = par.newEvent(%k0)
%total = scf.parallel (%i) = (%c0) to (%end) step (%c1) init (%c0) -> index {
  %opens = arith.cmpi eq, %i, %final : index
  scf.if %opens { par.signal(%gate) }
  par.wait(%gate)
  par.signal(%gate)
  scf.reduce(%i : index) {
  ^bb0(%x: index, %y: index):
    %s = arith.addi %x, %y : index
    scf.reduce.return %s : index
  }
}
printf.print_format "{}", %total : index
//--- one section receives while the other sends | 2
// prints: 0:1 1:0
%peer = arith.subi %k1, %rank : i32
memref.store %rank, %a[%c0] : memref<1xi32>
par.sections {
  spmd.recv(%world, %b, %peer, %k0)
}, {
  spmd.send(%world, %a, %peer, %k0)
}
%got = memref.load %b[%c0] : memref<1xi32>
printf.print_format "{}:{}\n", %rank : i32, %got : i32
//--- a barrier waits for the tasks of calls and of tasks | 1
// prints: 32
func.func @tree(%depth: i32, %leaves: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %is_leaf = arith.cmpi eq, %depth, %k0 : i32
  %less = arith.subi %depth, %k1 : i32
  scf.if %is_leaf {
    par.atomic "leaves" {
      %old = memref.load %leaves[%c0] : memref<1xi32>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %leaves[%c0] : memref<1xi32>
    }
  } else {
    par.spawn { func.call @tree(%less, %leaves) : (i32, memref<1xi32>) -> () }
    par.spawn { func.call @tree(%less, %leaves) : (i32, memref<1xi32>) -> () }
  }
  return
}
// main
%five = arith.constant 5 : i32
memref.store %k0, %a[%c0] : memref<1xi32>
par.barrier { func.call @tree(%five, %a) : (i32, memref<1xi32>) -> () }
%count = memref.load %a[%c0] : memref<1xi32>
printf.print_format "{}", %count : i32
//--- a task sees the values of its round, and is joined at finalize | 1
// prints: 0 1
scf.for %i = %k0 to %k2 step %k1 : i32 {
  par.spawn {
    %n = spmd.getSizeOfComm(%world)
    printf.print_format "{} ", %i : i32
  }
}
//--- a task is joined at the end of main | 1
// prints: late
func.func @main() {
  par.spawn { printf.print_format "late" }
  return
}
//--- speculative sections run in order | 2
// prints: 1 1
par.sections {
  spmd.barrier(%world)
  memref.store %k1, %a[%c0] : memref<1xi32>
}, {
  %seen = memref.load %a[%c0] : memref<1xi32>
  printf.print_format "{}\n", %seen : i32
} {par.schedule = "speculative"}
//--- a thread that spins lets its sibling take a message from any source | 2
// prints: done done
%peer = arith.subi %k1, %rank : i32
%any = arith.constant -1 : i32
%flag = memref.alloca() : memref<1xi32>
memref.store %k0, %flag[%c0] : memref<1xi32>
%request = spmd.send(%world, %a, %peer, %k0) {isBlocking = false}
par.sections {
  scf.while : () -> () {
    %set = par.atomic "flag" -> (i32) {
      %now = memref.load %flag[%c0] : memref<1xi32>
      scf.yield %now : i32
    }
    %unset = arith.cmpi eq, %set, %k0 : i32
    scf.condition(%unset)
  } do {
    scf.yield
  }
}, {
  spmd.recv(%world, %b, %any, %k0)
  par.atomic "flag" { memref.store %k1, %flag[%c0] : memref<1xi32> }
}
spmd.wait(%request)
printf.print_format "done\n"
//--- a wait that nothing can end | 1
%gate = par.newEvent(%k1)
par.sections {
  par.wait(%gate)
}, {
  par.wait(%gate)  // fails: waits for ever in par.wait for a signal of the event
}
//--- a lock is taken twice | 1
par.atomic "one" {
  par.atomic "one" {  // fails: takes the lock "one", which it holds already
  }
}
//--- locks in opposite orders | 1
par.sections {
  par.atomic "one" {
    par.atomic "two" {  // fails: waits for ever in par.atomic for the lock "two"
    }
  }
}, {
  par.atomic "two" { par.atomic "one" {} }
}
//--- a freed event | 1
%gate = par.newEvent(%k0)
par.freeEvent(%gate)
par.signal(%gate)  // fails: passes a freed event to par.signal
//--- a negative count | 1
%negative = arith.constant -1 : i32
%gate = par.newEvent(%negative)  // fails: count
//--- a tree of tasks, each with variables of its own | 1
// prints: 2584
func.func @fib(%n: i32) -> i32 {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %small = arith.cmpi slt, %n, %k2 : i32
  %r = scf.if %small -> i32 { scf.yield %n : i32 } else {
    %u = memref.alloca() : memref<i32>
    %v = memref.alloca() : memref<i32>
    %p = arith.subi %n, %k1 : i32
    %q = arith.subi %n, %k2 : i32
    par.barrier {
      par.spawn { %x = func.call @fib(%p) : (i32) -> i32 memref.store %x, %u[] : memref<i32> }
      par.spawn { %x = func.call @fib(%q) : (i32) -> i32 memref.store %x, %v[] : memref<i32> }
    }
    %x = memref.load %u[] : memref<i32>
    %y = memref.load %v[] : memref<i32>
    %s = arith.addi %x, %y : i32
    scf.yield %s : i32
  }
  return %r : i32
}
// main
%big = arith.constant 18 : i32
%f = func.call @fib(%big) : (i32) -> i32
printf.print_format "{}\n", %f : i32
//--- allocas last for the tasks that a call, a task, a section and an iteration leave behind | 1
// prints: 1 2 3 4 4
func.func @leave(%x: i32, %gate: !par.event) {
  %own = memref.alloca() : memref<i32>
  memref.store %x, %own[] : memref<i32>
  par.sections {
    par.spawn { par.wait(%gate) %y = memref.load %own[] : memref<i32> printf.print_format "{}\n", %y : i32 }
  }, { }
  return
}
// main
%gate = par.newEvent(%k0)
par.barrier {
  func.call @leave(%k1, %gate) : (i32, !par.event) -> ()
  par.signal(%gate)
}
par.barrier {
  par.spawn {
    %own = memref.alloca() : memref<i32>
    memref.store %k2, %own[] : memref<i32>
    par.spawn { %y = memref.load %own[] : memref<i32> printf.print_format "{}\n", %y : i32 }
  }
}
par.barrier {
  par.sections {
    %own = memref.alloca() : memref<i32>
    memref.store %k3, %own[] : memref<i32>
    par.spawn { %y = memref.load %own[] : memref<i32> printf.print_format "{}\n", %y : i32 }
  }, { }
}
scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
  %own = memref.alloca() : memref<i32>
  memref.store %k4, %own[] : memref<i32>
  par.spawn { %y = memref.load %own[] : memref<i32> printf.print_format "{}\n", %y : i32 }
}
//--- and no longer | 1
func.func @leave() -> memref<i32> {
  %k1 = arith.constant 1 : i32
  %own = memref.alloca() : memref<i32>
  par.spawn { memref.store %k1, %own[] : memref<i32> }
  return %own : memref<i32>
}
// main
%slot = memref.alloca() : memref<memref<i32>>
par.barrier {
  %left = func.call @leave() : () -> memref<i32>
  memref.store %left, %slot[] : memref<memref<i32>>
}
%stale = memref.load %slot[] : memref<memref<i32>>
%y = memref.load %stale[] : memref<i32>  // fails: has been freed
