//--- each call has its own context
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
// main
%x = func.call @twice(%rank) : (i32) -> i32
%y = func.call @twice(%argc) : (i32) -> i32
barrier_if %x  // finds: collective-order
barrier_if %y
//--- a wrapper clears what it is given, and nothing else
func.func private @share(%m: memref<1xi32>) {
  %w = spmd.commWorld()
  %root = arith.constant 0 : i32
  spmd.bcast(%w, %m, %m, %root)
  return
}
// main
func.call @share(%a) : (memref<1xi32>) -> ()
%x = memref.load %a[%c0] : memref<1xi32>
%y = memref.load %b[%c0] : memref<1xi32>
barrier_if %x
barrier_if %y  // finds: collective-order
//--- an early return
func.func private @step(%w: !spmd.comm, %idle: i1) {
  cf.cond_br %idle, ^leave, ^work  // notes: may go different ways
^leave:
  return
^work:
  spmd.barrier(%w)  // finds: collective-order
  return
}
// main
%many = arith.cmpi sgt, %size, %k4 : i32
func.call @step(%world, %many) : (!spmd.comm, i1) -> ()
func.call @step(%world, %first) : (!spmd.comm, i1) -> ()  // notes: 'step' is called here
//--- the rank in a global
memref.global "private" @me : memref<1xi32> = dense<0>
func.func private @get() -> i32 {
  %g = memref.get_global @me : memref<1xi32>
  %c = arith.constant 0 : index
  %x = memref.load %g[%c] : memref<1xi32>
  return %x : i32
}
// main
%x = func.call @get() : () -> i32
barrier_if %x
%g = memref.get_global @me : memref<1xi32>
memref.store %rank, %g[%c0] : memref<1xi32>
%y = func.call @get() : () -> i32
barrier_if %y  // finds: collective-order
//--- recursion to one depth
func.func private @down(%w: !spmd.comm, %n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %more = arith.cmpi sgt, %n, %one : i32
  %depth = scf.if %more -> i32 {
    spmd.barrier(%w)
    %m = arith.subi %n, %one : i32
    %below = func.call @down(%w, %m) : (!spmd.comm, i32) -> i32
    %here = arith.addi %below, %one : i32
    scf.yield %here : i32
  } else {
    scf.yield %one : i32
  }
  return %depth : i32
}
// main
%x = func.call @down(%world, %size) : (!spmd.comm, i32) -> i32
barrier_if %x
//--- a difference that arises deep in a mutual recursion
func.func private @ping(%w: !spmd.comm, %n: i32, %x: i32, %y: i32) {
  barrier_if %x  // finds: collective-order
  %one = arith.constant 1 : i32
  %more = arith.cmpi sgt, %n, %one : i32
  %m = arith.subi %n, %one : i32
  scf.if %more { func.call @pong(%w, %m, %y) : (!spmd.comm, i32, i32) -> () }
  return
}
func.func private @pong(%w: !spmd.comm, %n: i32, %x: i32) {
  %r = spmd.getRankInComm(%w)
  func.call @ping(%w, %n, %x, %r) : (!spmd.comm, i32, i32, i32) -> ()
  return
}
// main
func.call @ping(%world, %size, %k0, %k0) : (!spmd.comm, i32, i32, i32) -> ()
//--- a recursive call writes its caller's memory
func.func private @dig(%n: i32, %m: memref<1xi32>, %r: i32) {
  %c = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %more = arith.cmpi sgt, %n, %one : i32
  scf.if %more {
    %own = memref.alloca() : memref<1xi32>
    memref.store %one, %own[%c] : memref<1xi32>
    %less = arith.subi %n, %one : i32
    func.call @dig(%less, %own, %r) : (i32, memref<1xi32>, i32) -> ()
    %x = memref.load %own[%c] : memref<1xi32>
    barrier_if %x  // finds: collective-order
  }
  memref.store %r, %m[%c] : memref<1xi32>
  return
}
// main
func.call @dig(%size, %a, %rank) : (i32, memref<1xi32>, i32) -> ()
//--- function pointers
func.func private @one(%w: !spmd.comm) {
  spmd.barrier(%w)  // finds: collective-order
  return
}
func.func private @alike(%w: !spmd.comm) {
  spmd.barrier(%w)
  return
}
func.func private @none(%w: !spmd.comm) { return }
// main
%one = func.constant @one : (!spmd.comm) -> ()
%alike = func.constant @alike : (!spmd.comm) -> ()
%none = func.constant @none : (!spmd.comm) -> ()
%many = arith.cmpi sgt, %size, %k4 : i32
%f = arith.select %many, %alike, %none : (!spmd.comm) -> ()
%g = arith.select %odd, %alike, %one : (!spmd.comm) -> ()
%h = arith.select %odd, %one, %none : (!spmd.comm) -> ()
func.call_indirect %f(%world) : (!spmd.comm) -> ()
func.call_indirect %g(%world) : (!spmd.comm) -> ()
func.call_indirect %h(%world) : (!spmd.comm) -> ()  // notes: what this call does
//--- what is not followed is said
func.func private @MPI_Win_complete(i32) -> i32
func.func private @solve(!spmd.comm)
func.func private @later((!spmd.comm) -> ())
func.func private @callback(%w: !spmd.comm) {
  spmd.barrier(%w)
  return
}
module @inner {
  func.func @hidden() {
    spmd.init()  // finds: incomplete
    return
  }
}
// main
%e = func.call @MPI_Win_complete(%k0) : (i32) -> i32  // finds: incomplete
func.call @solve(%world) : (!spmd.comm) -> ()  // finds: incomplete
%f = func.constant @callback : (!spmd.comm) -> ()
func.call @later(%f) : ((!spmd.comm) -> ()) -> ()  // finds: incomplete
"other.region"() ({
  spmd.barrier(%world)  // finds: incomplete
  "other.end"() : () -> ()
}) : () -> ()
//--- one recursion in both arms, to one depth and to two
func.func private @down(%w: !spmd.comm, %n: i32) {
  %one = arith.constant 1 : i32
  %more = arith.cmpi sgt, %n, %one : i32
  scf.if %more {
    spmd.barrier(%w)  // finds: collective-order
    %m = arith.subi %n, %one : i32
    func.call @down(%w, %m) : (!spmd.comm, i32) -> ()
  }
  return
}
// main
scf.if %odd {
  func.call @down(%world, %size) : (!spmd.comm, i32) -> ()
} else {
  func.call @down(%world, %size) : (!spmd.comm, i32) -> ()
}
scf.if %first {  // notes: may go different ways
  func.call @down(%world, %size) : (!spmd.comm, i32) -> ()
} else {
  func.call @down(%world, %argc) : (!spmd.comm, i32) -> ()
}
