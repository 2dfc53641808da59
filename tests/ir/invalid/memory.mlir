// Memrefs, pointers, aggregates and globals.
func.func @access(%m: memref<4x8xf32>, %d: memref<4x9xf32>, %n: index, %i: i32) {
  %0 = memref.alloc() : memref<?xf32> // error: needs 1 dynamic size, but has 0
  %1 = memref.alloc() : memref<4xf32, strided<[?]>> // error: needs 1 layout symbol, but has 0
  %2 = "memref.load"(%m, %n) : (memref<4x8xf32>, index) -> f32 // error: needs 2 indices, but has 1
  %3 = "memref.load"(%m, %n, %i) : (memref<4x8xf32>, index, i32) -> f32 // error: needs an index as operand 3, not i32
  "memref.store"(%i, %m, %n, %n) : (i32, memref<4x8xf32>, index, index) -> () // error: needs a value of type f32, not i32
  memref.copy %m, %d : memref<4x8xf32> to memref<4x9xf32> // error: the shapes differ
  %4 = memref.cast %m : memref<4x8xf32> to memref<?xf32> // error: the shapes differ
  %5 = memref.cast %m : memref<4x8xf32> to memref<4x8xi32> // error: the element types differ
  %6 = memref.cast %m : memref<4x8xf32> to memref<4x8xf32, 1> // error: the memory spaces differ
  %7 = memref.cast %m : memref<4x8xf32> to memref<4x8xf32, strided<[9, 1]>> // error: the layouts differ
  %two = arith.constant 2 : index
  %8 = memref.dim %m, %two : memref<4x8xf32> // error: asks for a dimension that memref<4x8xf32> does not have
  return
}
// -----
func.func @views(%m: memref<4x8xf32>, %b: memref<64xi8>, %n: index) {
  %0 = memref.subview %m[0] [1] [1] : memref<4x8xf32> to memref<1xf32> // error: needs 2 offsets, but has 1
  %1 = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x8xf32> to memref<2x2xf32> // error: the sizes or strides are not those of the slice
  %2 = memref.subview %m[1, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32> // error: the slice's offset is 8
  %3 = memref.subview %m[%n, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32> // error: the slice's offset is ?
  %4 = memref.subview %m[0, 2] [1, 4] [1, 2] : memref<4x8xf32> to memref<4xf32, strided<[2], offset: 2>> // error: reaches outside dimension 1
  %5 = memref.subview %m[0, 0] [1, -2] [1, 1] : memref<4x8xf32> to memref<?xf32> // error: has a negative size
  %6 = memref.view %m[%n][] : memref<4x8xf32> to memref<2xf32> // error: the source must be one row of i8
  %7 = memref.view %b[%n][] : memref<64xi8> to memref<?xf32> // error: needs 1 dynamic size, but has 0
  %8 = memref.view %b[%n][] : memref<64xi8> to memref<2xf32, strided<[2]>> // error: neither may have gaps or an offset
  %9 = memref.reinterpret_cast %m to offset: [1], sizes: [4], strides: [1] : memref<4x8xf32> to memref<4xf32> // error: are not those given
  %column = memref.subview %m[0, 3] [4, 1] [1, 1] : memref<4x8xf32> to memref<4xf32, strided<[8], offset: 3>>
  return
}
// -----
func.func @pointers(%p: !llvm.ptr, %i: i32, %s: !llvm.struct<(i32, f32)>) {
  %0 = llvm.getelementptr %p[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)> // error: has an index that is not within !llvm.struct<(i32, f32)>
  %1 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)> // error: needs a constant to choose a member
  %2 = "llvm.getelementptr"(%p, %i) <{elem_type = i8, rawConstantIndices = array<i32: 0>}> : (!llvm.ptr, i32) -> !llvm.ptr // error: needs 0 dynamic indices, but has 1
  %3 = "llvm.load"(%p) <{ordering = 3}> : (!llvm.ptr) -> i32 // error: has an unknown 'ordering'
  %4 = "llvm.extractvalue"(%s) <{position = array<i64: 1>}> : (!llvm.struct<(i32, f32)>) -> i32 // error: needs a result of type f32, not i32
  %5 = "llvm.extractvalue"(%s) <{position = array<i64: 0, 0>}> : (!llvm.struct<(i32, f32)>) -> i32 // error: has an index that is not within i32
  return
}
"memref.global"() <{sym_name = "a", type = memref<?xi32>}> : () -> () // error: needs a memref of static shape
"memref.global"() <{initial_value = dense<1> : tensor<3xi32>, sym_name = "b", type = memref<2xi32>}> : () -> () // error: does not fit its type memref<2xi32>
"llvm.mlir.global"() <{global_type = !llvm.array<1 x i8>, sym_name = "c", value = "ab"}> ({}) : () -> () // error: does not fit its type !llvm.array<1 x i8>
llvm.mlir.global internal @d() : i32 {
  %0 = llvm.mlir.zero : i64
  llvm.return %0 : i64 // error: needs a value of type i32, not i64
}
