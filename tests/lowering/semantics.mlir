// Functions with the names of those that the run time and the program link to hide neither.
// prints: 3 4 5
func.func private @write() -> i32 {
  %three = arith.constant 3 : i32
  return %three : i32
}
func.func private @abs() -> i32 {
  %four = arith.constant 4 : i32
  return %four : i32
}
func.func private @"posix-fadvise"() -> i32 {
  %five = arith.constant 5 : i32
  return %five : i32
}
func.func private @posix_fadvise(i32, i64, i64, i32) -> i32
func.func @main() {
  %no_file = arith.constant -1 : i32
  %zero = arith.constant 0 : i64
  %advice = arith.constant 0 : i32
  %error = func.call @posix_fadvise(%no_file, %zero, %zero, %advice) : (i32, i64, i64, i32) -> i32
  %a = func.call @write() : () -> i32
  %b = func.call @abs() : () -> i32
  %c = func.call @"posix-fadvise"() : () -> i32
  %differs = arith.cmpi ne, %error, %c : i32
  cf.assert %differs, "the external function was hidden"
  printf.print_format "{} {} {}\n", %a : i32, %b : i32, %c : i32
  return
}
// -----
// A size that is lost behind a call is missed when the program runs.
// stops: the size of a memref is needed
func.func private @length(%text: memref<?xi8>) -> index {
  %c0 = arith.constant 0 : index
  %size = memref.dim %text, %c0 : memref<?xi8>
  return %size : index
}
func.func @main(%argc: i32, %argv: memref<?xmemref<?xi8>>) {
  %c0 = arith.constant 0 : index
  %name = memref.load %argv[%c0] : memref<?xmemref<?xi8>>
  %size = func.call @length(%name) : (memref<?xi8>) -> index
  printf.print_format "{}\n", %size : index
  return
}
// -----
// The size of an allocation does not wrap.
// stops: needs more than 63 bits
func.func @main() {
  %many = arith.constant 4611686018427387904 : index
  %c0 = arith.constant 0 : index
  %memory = memref.alloc(%many) : memref<?xf64>
  memref.dealloc %memory : memref<?xf64>
  return
}
// -----
// Allocas too large for the stack, and one that outlives its iteration.
// prints: 7 0 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : index
  %end = arith.constant 7999999 : index
  %large = memref.alloca() : memref<8000000xindex>
  memref.store %seven, %large[%end] : memref<8000000xindex>
  %start = memref.alloca() : memref<1xindex>
  %older, %newer = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %start, %b = %start)
      -> (memref<1xindex>, memref<1xindex>) {
    %cell = memref.alloca() : memref<1xindex>
    memref.store %i, %cell[%c0] : memref<1xindex>
    scf.yield %b, %cell : memref<1xindex>, memref<1xindex>
  }
  %x = memref.load %large[%end] : memref<8000000xindex>
  %y = memref.load %older[%c0] : memref<1xindex>
  %z = memref.load %newer[%c0] : memref<1xindex>
  printf.print_format "{} {} {}\n", %x : index, %y : index, %z : index
  return
}
// -----
// An empty struct takes no room, and storing one writes nothing.
// prints: 9
llvm.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %nine = llvm.mlir.constant(9 : i8) : i8
  %cell = llvm.alloca %one x !llvm.array<2 x i8> : (i32) -> !llvm.ptr
  %nothing = llvm.mlir.zero : !llvm.struct<()>
  %blank = llvm.mlir.undef : !llvm.struct<(struct<()>, i8)>
  %half = llvm.insertvalue %nine, %blank[1] : !llvm.struct<(struct<()>, i8)>
  %pair = llvm.insertvalue %nothing, %half[0] : !llvm.struct<(struct<()>, i8)>
  llvm.store %pair, %cell : !llvm.struct<(struct<()>, i8)>, !llvm.ptr
  llvm.store %nothing, %cell : !llvm.struct<()>, !llvm.ptr
  %byte = llvm.load %cell : !llvm.ptr -> i8
  printf.print_format "{}\n", %byte : i8
  llvm.return
}
// -----
// A kernel's buffers may lie apart, overlap, or overlap with sizes that are lost.
// has: spmd_are_apart(
// prints: apart 7 6 3
// prints: lost 14 8 3
// prints: overlapping 14 8 3
func.func @carry(%from: memref<?xi32>, %to: memref<?xi32>) -> (i32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %zero) -> i32 {
    %next = arith.addi %i, %c1 : index
    %before = memref.load %from[%i] : memref<?xi32>
    %own = memref.load %from[%next] : memref<?xi32>
    %both = arith.addi %before, %own : i32
    memref.store %both, %to[%i] : memref<?xi32>
    %after = memref.load %from[%next] : memref<?xi32>
    %total = arith.addi %so_far, %after : i32
    scf.yield %total : i32
  }
  return %sum, %c3 : i32, index
}
memref.global "private" @first : memref<4xi32> = dense<[1, 1, 2, 4]>
memref.global "private" @second : memref<4xi32> = dense<[1, 1, 2, 4]>
memref.global "private" @third : memref<4xi32> = dense<[1, 1, 2, 4]>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %first = memref.get_global @first : memref<4xi32>
  %a = memref.cast %first : memref<4xi32> to memref<?xi32>
  %apart = memref.alloca(%c3) : memref<?xi32>
  %sum_a, %trips_a = call @carry(%a, %apart) : (memref<?xi32>, memref<?xi32>) -> (i32, index)
  %last_a = memref.load %apart[%c2] : memref<?xi32>
  printf.print_format "apart {} {} {}\n", %sum_a : i32, %last_a : i32, %trips_a : index

  %second = memref.get_global @second : memref<4xi32>
  %b = memref.cast %second : memref<4xi32> to memref<?xi32>
  %start_b = "polygeist.memref2pointer"(%b) : (memref<?xi32>) -> !llvm.ptr
  %next_b = llvm.getelementptr %start_b[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %sized = "polygeist.pointer2memref"(%next_b) : (!llvm.ptr) -> memref<3xi32>
  %tail = memref.cast %sized : memref<3xi32> to memref<?xi32>
  %sum_b, %trips_b = call @carry(%b, %tail) : (memref<?xi32>, memref<?xi32>) -> (i32, index)
  %last_b = memref.load %tail[%c2] : memref<?xi32>
  printf.print_format "overlapping {} {} {}\n", %sum_b : i32, %last_b : i32, %trips_b : index

  %third = memref.get_global @third : memref<4xi32>
  %start_c = "polygeist.memref2pointer"(%third) : (memref<4xi32>) -> !llvm.ptr
  %next_c = llvm.getelementptr %start_c[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %c = "polygeist.pointer2memref"(%start_c) : (!llvm.ptr) -> memref<?xi32>
  %lost = "polygeist.pointer2memref"(%next_c) : (!llvm.ptr) -> memref<?xi32>
  %sum_c, %trips_c = call @carry(%c, %lost) : (memref<?xi32>, memref<?xi32>) -> (i32, index)
  %last_c = memref.load %lost[%c2] : memref<?xi32>
  printf.print_format "lost {} {} {}\n", %sum_c : i32, %last_c : i32, %trips_c : index
  return
}
