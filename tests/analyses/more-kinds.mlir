// Execution kinds through nesting, calls, loops and earlier exits, each named beside its barrier.
func.func private @exit(i32)

func.func private @helper(%world: !spmd.comm) {
  spmd.barrier(%world)  // Static 0, 2
  return
}

func.func private @leaves(%world: !spmd.comm, %first: i1) {
  cf.cond_br %first, ^leave, ^stay
^leave:
  return
^stay:
  spmd.barrier(%world)  // AllBut 0
  return
}

func.func private @descend(%world: !spmd.comm, %again: i1) {
  %false = arith.constant false
  spmd.barrier(%world)  // Dynamic
  scf.if %again {
    func.call @descend(%world, %false) : (!spmd.comm, i1) -> ()
  }
  return
}

func.func @main(%argc: i32, %argv: memref<?xmemref<?xi8>>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %six = arith.constant 6 : i32
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %first = arith.cmpi eq, %rank, %zero : i32
  %third = arith.cmpi eq, %rank, %two : i32
  %verbose = arith.cmpi sgt, %argc, %one : i32
  scf.if %first {
    func.call @helper(%world) : (!spmd.comm) -> ()
  }
  scf.if %third {
    func.call @helper(%world) : (!spmd.comm) -> ()
  }
  func.call @leaves(%world, %first) : (!spmd.comm, i1) -> ()
  func.call @descend(%world, %first) : (!spmd.comm, i1) -> ()

  %parity = arith.remsi %rank, %two : i32
  %odd = arith.cmpi eq, %parity, %one : i32
  %low = arith.cmpi slt, %rank, %six : i32
  scf.if %low {
    scf.if %odd {
      // The old attributes are not trusted.
      spmd.barrier(%world) {spmd.executedNotBy = array<i32: 9>}  // Static 1, 3, 5
    }
  }
  %other = arith.cmpi ne, %rank, %zero : i32
  %both = arith.andi %verbose, %other : i1
  scf.if %both {
    spmd.barrier(%world)  // AllBut 0
  }
  %exists = arith.cmpi slt, %rank, %size : i32
  scf.if %exists {
    spmd.barrier(%world)  // All
  }
  %top = arith.subi %size, %one : i32
  %last = arith.cmpi eq, %rank, %top : i32
  scf.if %last {
    spmd.barrier(%world)  // One
  }
  scf.for %turn = %zero to %size step %one : i32 {
    %waits = arith.cmpi ne, %rank, %turn : i32
    scf.if %waits {
      spmd.barrier(%world)  // AllButOne
    }
  }
  scf.for %round = %zero to %rank step %one : i32 {
    spmd.barrier(%world)  // Dynamic
  }

  scf.if %odd {
    func.call @exit(%one) : (i32) -> ()
  }
  spmd.barrier(%world)  // All
  scf.if %low {
    scf.if %third {
      func.call @exit(%zero) : (i32) -> ()
    }
  }
  spmd.barrier(%world)  // AllBut 2
  return
}
