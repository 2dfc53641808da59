// When remote writes arrive in the simulator, and whom a target names. For two processes.
memref.global "private" @flag : memref<1xi32, #spmd.pgas> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %bytes = arith.constant 16 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %other = arith.xori %rank, %one : i32
  %flag = memref.get_global @flag : memref<1xi32, #spmd.pgas>

  // In this communicator the ranks are reversed, so a process's world rank names the other one.
  %reversed = spmd.commSplit(%world, %zero, %other)
  %grid = spmd.malloc(%reversed, %bytes) : memref<2x2xi32, #spmd.pgas>
  memref.store %zero, %grid[%c0, %c0] : memref<2x2xi32, #spmd.pgas>
  spmd.barrier(%world)
  %mine = arith.addi %rank, %seven : i32
  spmd.store %mine, %grid[%c0, %c0] on %rank : memref<2x2xi32, #spmd.pgas>
  spmd.barrier(%world)
  %early = memref.load %grid[%c0, %c0] : memref<2x2xi32, #spmd.pgas>
  spmd.barrier(%world)
  spmd.quiet(%world)
  spmd.barrier(%world)
  %late = memref.load %grid[%c0, %c0] : memref<2x2xi32, #spmd.pgas>
  printf.print_format "{} before quiet {}, after {}\n", %rank : i32, %early : i32, %late : i32

  // A fence puts the column before the atomic, and the source may change at once.
  %pair = memref.alloca() : memref<2xi32>
  memref.store %mine, %pair[%c0] : memref<2xi32>
  memref.store %rank, %pair[%c1] : memref<2xi32>
  %column = memref.subview %grid[0, 1] [2, 1] [1, 1]
      : memref<2x2xi32, #spmd.pgas> to memref<2xi32, strided<[2], offset: 1>, #spmd.pgas>
  spmd.put(%column, %pair, %rank)
  memref.store %seven, %pair[%c1] : memref<2xi32>
  spmd.fence(%world)
  spmd.atomic(%flag, %other, %one) {stringAttr = "ADD"}
  spmd.waitUntil(%flag, %zero) {stringAttr = "UGT"}
  %top = memref.load %grid[%c0, %c1] : memref<2x2xi32, #spmd.pgas>
  %bottom = memref.load %grid[%c1, %c1] : memref<2x2xi32, #spmd.pgas>
  printf.print_format "{} column {} {}\n", %rank : i32, %top : i32, %bottom : i32
  spmd.barrier(%world)

  // Spinning on a plain load, and on a remote one, lets pending writes arrive.
  spmd.store %seven, %flag[%c0] on %other : memref<1xi32, #spmd.pgas>
  scf.while : () -> () {
    %seen = memref.load %flag[%c0] : memref<1xi32, #spmd.pgas>
    %waits = arith.cmpi ne, %seen, %seven : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  spmd.barrier(%world)
  spmd.store %zero, %flag[%c0] on %other : memref<1xi32, #spmd.pgas>
  scf.while : () -> () {
    %seen = spmd.load %flag[%c0] on %other : memref<1xi32, #spmd.pgas>
    %waits = arith.cmpi ne, %seen, %zero : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  spmd.free(%reversed, %grid)
  spmd.commDestroy(%reversed)

  spmd.store %mine, %flag[%c0] on %other : memref<1xi32, #spmd.pgas>
  spmd.finalize()
  %last = memref.load %flag[%c0] : memref<1xi32, #spmd.pgas>
  printf.print_format "{} after finalize {}\n", %rank : i32, %last : i32
  return
}
