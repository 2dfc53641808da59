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
