// Every operation on tasks, beside ordinary communication. It prints the same on any number of
// processes. Some names are those of StarPU's and POSIX's headers.
!tile = memref<?x?xf64>
!window = memref<2x3xf64, strided<[12, 2], offset: 1>>

memref.global "private" @board : memref<1xi32, #spmd.pgas> = dense<7>

func.func private @set_first(%tile: !llvm.ptr, %byte: i8) {
  llvm.store %byte, %tile : i8, !llvm.ptr
  return
}

func.func private @copy_first(%to: memref<?xi8>, %from: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %byte = llvm.load %from : !llvm.ptr -> i8
  memref.store %byte, %to[%c0] : memref<?xi8>
  return
}

func.func private @diagonal(%i: index, %j: index, %size: i32) -> i32 {
  %sum = arith.addi %i, %j : index
  %narrow = arith.index_cast %sum : index to i32
  %rank = arith.remui %narrow, %size : i32
  return %rank : i32
}

// Element (i, j) becomes first + step * (10 i + j), or the negative of that.
func.func private @write(%tile: !tile, %first: f64, %step: f32, %negates: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %rows = memref.dim %tile, %c0 : !tile
  %columns = memref.dim %tile, %c1 : !tile
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %tens = arith.muli %i, %c10 : index
      %place = arith.addi %tens, %j : index
      %whole = arith.index_cast %place : index to i32
      %st_mtime = arith.sitofp %whole : i32 to f32
      %distance = arith.mulf %st_mtime, %step : f32
      %wide = arith.extf %distance : f32 to f64
      %value = arith.addf %first, %wide : f64
      %negative = arith.negf %value : f64
      %chosen = arith.select %negates, %negative, %value : f64
      memref.store %chosen, %tile[%i, %j] : !tile
    }
  }
  return
}

func.func private @zero(%tile: !tile) {
  %zero = arith.constant 0.0 : f64
  %flat = arith.constant 0.0 : f32
  %false = arith.constant false
  call @write(%tile, %zero, %flat, %false) : (!tile, f64, f32, i1) -> ()
  return
}

func.func private @starpu_task_submit(%into: !tile, %from: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %into, %c0 : !tile
  %columns = memref.dim %into, %c1 : !tile
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %old = memref.load %into[%i, %j] : !tile
      %more = memref.load %from[%i, %j] : !tile
      %sum = arith.addf %old, %more : f64
      memref.store %sum, %into[%i, %j] : !tile
    }
  }
  return
}

// What the tile does not cover stays 9.
func.func private @show(%a: !task.matrix<f64>, %i: index, %j: index, %prints: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9.0 : f64
  %flat = arith.constant 0.0 : f32
  %false = arith.constant false
  %room = memref.alloca() : memref<4x6xf64>
  %all = memref.cast %room : memref<4x6xf64> to !tile
  call @write(%all, %nine, %flat, %false) : (!tile, f64, f32, i1) -> ()
  %window = memref.subview %room[0, 1] [2, 3] [2, 2] : memref<4x6xf64> to !window
  task.fetch %a[%i, %j] to %window
  scf.if %prints {
    scf.for %row = %c0 to %c2 step %c1 {
      %x = memref.load %window[%row, %c0] : !window
      %y = memref.load %window[%row, %c1] : !window
      %z = memref.load %window[%row, %c2] : !window
      printf.print_format "[{} {} {}]", %x : f64, %y : f64, %z : f64
    }
    printf.print_format "\n"
  }
  return
}

// Tiles as pointers, of a vector whose last tile has two bytes.
func.func private @copy_bytes(%comm: !spmd.comm, %processes: index, %prints: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %byte = arith.constant 42 : i8
  %v = task.create(%comm, %c8, %c3) cyclic(%processes) {tree = "flat"} : !task.vector<i8>
  task.submit @set_first(readwrite %v[%c1], %byte)
  task.submit @copy_first(readwrite %v[%c2], read %v[%c1])
  %copy = memref.alloca() : memref<2xi8>
  task.fetch %v[%c2] to %copy
  scf.if %prints {
    %x = memref.load %copy[%c0] : memref<2xi8>
    %y = memref.load %copy[%c1] : memref<2xi8>
    printf.print_format "bytes {} {}\n", %x : i8, %y : i8
  }
  // This is left to finalize.
  task.submit @copy_first(readwrite %v[%c0], read %v[%c1])
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %root = arith.constant 0 : i32
  %first = arith.constant 0.5 : f64
  %step = arith.constant 1.0 : f32
  %false = arith.constant false
  %true = arith.constant true
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %size = spmd.getSizeOfComm(%world)
  %processes = arith.index_cast %size : i32 to index
  %prints = arith.cmpi eq, %rank, %root : i32
  %a = task.create(%world, %c5, %c8, %c2, %c3) cyclic(%c1, %processes) : !task.matrix<f64>
  %b = task.create(%world, %c5, %c8, %c2, %c3) owner @diagonal(%size) {tree = "chain"}
    : !task.matrix<f64>
  task.reduction %b init @zero combine @starpu_task_submit

  call @show(%a, %c0, %c2, %prints) : (!task.matrix<f64>, index, index, i1) -> ()
  // PRINTS: [0 0 9][0 0 9]
  task.submit @write(write %a[%c2, %c2], %first, %step, %true) on %root
  call @show(%a, %c2, %c2, %prints) : (!task.matrix<f64>, index, index, i1) -> ()
  // PRINTS: [-0.5 -1.5 9][9 9 9]
  task.submit @write(write %a[%c0, %c1], %first, %step, %false)
  task.submit @starpu_task_submit(readwrite %a[%c0, %c1], read %a[%c0, %c1])
  call @show(%a, %c0, %c1, %prints) : (!task.matrix<f64>, index, index, i1) -> ()
  // PRINTS: [1 3 5][21 23 25]

  task.submit @write(write %b[%c1, %c1], %first, %step, %false)
  scf.for %k = %c0 to %c5 step %c1 {
    %place = func.call @diagonal(%k, %c0, %size) : (index, index, i32) -> i32
    task.submit @starpu_task_submit(reduce %b[%c1, %c1], read %a[%c0, %c1]) on %place
    task.submit @starpu_task_submit(commute %a[%c1, %c0], read %a[%c0, %c1]) on %place
  }

  // One process owns the tile. They count while the tasks run.
  %owner = task.owner %b[%c1, %c2]
  %wanted = call @diagonal(%c1, %c2, %size) : (index, index, i32) -> i32
  %is_right = arith.cmpi eq, %owner, %wanted : i32
  cf.assert %is_right, "task.owner differs from the mapping"
  %owns = arith.cmpi eq, %owner, %rank : i32
  %mine = arith.extui %owns : i1 to i32
  %count = memref.alloca() : memref<1xi32>
  memref.store %mine, %count[%c0] : memref<1xi32>
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  spmd.allreduce(%world, %count, %count, %add)
  scf.if %prints {
    %owners = memref.load %count[%c0] : memref<1xi32>
    printf.print_format "owners {}\n", %owners : i32
  }
  // PRINTS: owners 1
  %board = memref.get_global @board : memref<1xi32, #spmd.pgas>
  scf.if %prints {
    %remote = spmd.load %board[%c0] on %owner : memref<1xi32, #spmd.pgas>
    printf.print_format "remote {}\n", %remote : i32
  }
  // PRINTS: remote 7

  task.wait(%a)
  call @show(%a, %c1, %c0, %prints) : (!task.matrix<f64>, index, index, i1) -> ()
  // PRINTS: [5 15 25][105 115 125]
  task.free(%a)
  call @show(%b, %c1, %c1, %prints) : (!task.matrix<f64>, index, index, i1) -> ()
  // PRINTS: [5.5 16.5 27.5][115.5 126.5 137.5]
  task.free(%b)

  // The data outlives its communicator.
  %copy = spmd.commDup(%world)
  call @copy_bytes(%copy, %processes, %prints) : (!spmd.comm, index, i1) -> ()
  // PRINTS: bytes 42 0
  spmd.commDestroy(%copy)
  spmd.finalize()
  return
}
