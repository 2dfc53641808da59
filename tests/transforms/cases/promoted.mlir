// passes: normalise
func.func private @work(i32)

// As clang writes: int total = 0; for (int i = 0; i < n; i++) { int twice = i + i; total += twice; }
llvm.func @sum(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %total = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %i = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %twice = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %zero, %total : i32, !llvm.ptr
  llvm.store %zero, %i : i32, !llvm.ptr
  cf.br ^test
^test:
  %0 = llvm.load %i : !llvm.ptr -> i32
  %1 = arith.cmpi slt, %0, %n : i32
  cf.cond_br %1, ^body, ^done
^body:
  %2 = llvm.load %i : !llvm.ptr -> i32
  %3 = arith.addi %2, %2 : i32
  llvm.store %3, %twice : i32, !llvm.ptr
  %4 = llvm.load %twice : !llvm.ptr -> i32
  %5 = llvm.load %total : !llvm.ptr -> i32
  %6 = arith.addi %5, %4 : i32
  llvm.store %6, %total : i32, !llvm.ptr
  cf.br ^step
^step:
  %7 = llvm.load %i : !llvm.ptr -> i32
  %8 = arith.addi %7, %one : i32
  llvm.store %8, %i : i32, !llvm.ptr
  cf.br ^test
^done:
  %9 = llvm.load %total : !llvm.ptr -> i32
  llvm.return %9 : i32
}

func.func @set_in_one_arm(%c: i1, %a: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  scf.if %c {
    memref.store %a, %x[] : memref<i32>
  }
  %0 = memref.load %x[] : memref<i32>
  return %0 : i32
}

func.func @fresh_in_each_iteration(%n: index, %a: i32) {
  scf.for %i = %n to %n step %n {
    %x = memref.alloca() : memref<i32>
    %0 = memref.load %x[] : memref<i32>
    func.call @work(%0) : (i32) -> ()
    memref.store %a, %x[] : memref<i32>
  }
  return
}

// Every path leads to element [1, 2], but for the store of %b.
func.func @views(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %grid = memref.alloca() : memref<2x3xi32>
  memref.store %a, %grid[%c1, %c2] : memref<2x3xi32>
  memref.store %b, %grid[%c0, %c2] : memref<2x3xi32>
  %column = memref.subview %grid[0, 2] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 2>>
  %0 = memref.load %column[%c1] : memref<2xi32, strided<[3], offset: 2>>
  %tail = memref.reinterpret_cast %grid to offset: [4], sizes: [2], strides: [1] : memref<2x3xi32> to memref<2xi32, strided<[1], offset: 4>>
  %1 = memref.load %tail[%c1] : memref<2xi32, strided<[1], offset: 4>>
  %row = "polygeist.subindex"(%grid, %c1) : (memref<2x3xi32>, index) -> memref<3xi32>
  %2 = memref.load %row[%c2] : memref<3xi32>
  %bytes = "polygeist.memref2pointer"(%grid) : (memref<2x3xi32>) -> !llvm.ptr
  %last = llvm.getelementptr %bytes[20] : (!llvm.ptr) -> !llvm.ptr, i8
  %3 = llvm.load %last : !llvm.ptr -> i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

llvm.func @through_a_pointer(%a: i32) -> i32 {
  %one = arith.constant 1 : i32
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %p = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %x, %p : !llvm.ptr, !llvm.ptr
  %0 = llvm.load %p : !llvm.ptr -> !llvm.ptr
  llvm.store %a, %0 : i32, !llvm.ptr
  %1 = llvm.load %x : !llvm.ptr -> i32
  llvm.return %1 : i32
}
