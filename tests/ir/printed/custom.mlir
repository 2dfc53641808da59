// Each custom form with its optional parts, and a dictionary where the form has its place.
module @m attributes {other.mark = 1 : i64} {
  memref.global "private" constant @g : memref<2x2xf32> = dense<[[1.000000e+00, 2.000000e+00], [3.000000e+00, 1.000000e-01]]> {alignment = 8 : i64}
  memref.global @h : memref<2xi1> = uninitialized
  memref.global @e : memref<f64>
  llvm.mlir.global internal thread_local unnamed_addr constant @s("a\00") {addr_space = 0 : i32, alignment = 1 : i64, dso_local, section = "x"}
  llvm.mlir.global external hidden local_unnamed_addr @t(1 : i32) {addr_space = 0 : i32} : i32
  llvm.mlir.global external @u() {addr_space = 0 : i32} : !llvm.struct<"a", packed (i32, array<2 x ptr<1>>)> {
    %0 = llvm.mlir.zero : !llvm.struct<"a", packed (i32, array<2 x ptr<1>>)>
    llvm.return %0 : !llvm.struct<"a", packed (i32, array<2 x ptr<1>>)>
  }
  llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> (i32 {llvm.noundef}) attributes {sym_visibility = "private"}
  llvm.func internal hidden unnamed_addr fastcc @q(%arg0: !llvm.ptr, %arg1: i64) attributes {no_inline} {
    %0 = llvm.alloca %arg1 x !llvm.struct<(i32, array<4 x f32>)> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %1 = llvm.getelementptr inbounds|nuw %0[%arg1, 1, %arg1] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !llvm.struct<(i32, array<4 x f32>)>
    %2 = llvm.getelementptr nusw %0[1] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.getelementptr inbounds %0[1] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load volatile %1 atomic monotonic {alignment = 4 : i64} : !llvm.ptr -> f32
    %5 = llvm.load %1 : !llvm.ptr -> f32
    llvm.store volatile %4, %1 : f32, !llvm.ptr
    %6 = llvm.call tail @printf(%arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.noundef}, i64) -> i32
    llvm.call fastcc %arg0(%arg1) : !llvm.ptr, (i64) -> ()
    %7 = llvm.mlir.constant(1 : index) : i64
    %8 = llvm.icmp "ult" %arg0, %arg0 : !llvm.ptr
    %9 = llvm.mlir.undef : !llvm.struct<(i64)>
    %10 = llvm.insertvalue %arg1, %9[0] {x} : !llvm.struct<(i64)>
    %11 = llvm.extractvalue %10[0] {x} : !llvm.struct<(i64)>
    %12 = llvm.ptrtoint %arg0 {x} : !llvm.ptr to i64
    %13 = llvm.mlir.addressof @s {x} : !llvm.ptr
    llvm.return {x}
  }
  func.func private @d(i32 {other.mark}) -> (i32, (i32) -> i32)
  func.func @f(%arg0: i32, %arg1: f32, %arg2: index, %arg3: i1, %arg4: memref<?x4xf32>, %arg5: memref<64xi8>, %arg6: vector<2xi1>, %arg7: vector<2xf32>) -> i32 attributes {no_inline} {
    %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> {x} : i32
    %1 = arith.subi %arg0, %arg0 : i32
    %2 = arith.divsi %arg0, %arg0 exact {x} : i32
    %sum, %overflow = arith.addui_extended %arg0, %arg0 {x} : i32, i1
    %low, %high = arith.mulsi_extended %arg0, %arg0 {x} : i32
    %3 = arith.cmpf olt, %arg1, %arg1 fastmath<fast> {x} : f32
    %5 = arith.trunci %arg0 overflow<nsw> {x} : i32 to i8
    %6 = arith.truncf %arg1 toward_zero fastmath<nnan,ninf> {x} : f32 to f16
    %7 = arith.extf %arg1 : f32 to f64
    %8 = math.clampf %arg1 to [%arg1, %arg1] fastmath<fast> {x} : f32
    %sin, %cos = math.sincos %arg1 fastmath<fast> {x} : f32
    %9 = math.fpowi %arg1, %arg0 fastmath<fast> {x} : f32, i32
    %10 = math.isnan %arg1 {fastmath = #arith.fastmath<fast>} : f32
    %cst = arith.constant {x} 0x7FC00000 : f32
    %f = constant {x} @d : (i32) -> (i32, (i32) -> i32)
    %11:2 = call_indirect %f(%arg0) {x} : (i32) -> (i32, (i32) -> i32)
    %12:2 = call @d(%arg0) {no_inline, x} : (i32) -> (i32, (i32) -> i32)
    %13 = builtin.unrealized_conversion_cast %arg0, %arg1 : i32, f32 to i64 {x}
    %14 = builtin.unrealized_conversion_cast to i64
    %alloc = memref.alloc(%arg2)[%arg2] {alignment = 8 : i64} : memref<?xf32, strided<[1], offset: ?>>
    memref.dealloc %arg4 {x} : memref<?x4xf32>
    %15 = memref.load %arg4[%arg2, %arg2] {nontemporal = true} : memref<?x4xf32>
    memref.store %15, %arg4[%arg2, %arg2] {x} : memref<?x4xf32>
    memref.copy %arg4, %arg4 {x} : memref<?x4xf32> to memref<?x4xf32>
    %dim = memref.dim {x} %arg4, %arg2 : memref<?x4xf32>
    %subview = memref.subview %arg4[%arg2, 0] [1, 4] [1, 1] {x} : memref<?x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %view = memref.view %arg5[%arg2][%arg2] {x} : memref<64xi8> to memref<?xf32>
    %reinterpret_cast = memref.reinterpret_cast %arg4 to offset: [0], sizes: [%arg2], strides: [1] {x} : memref<?x4xf32> to memref<?xf32>
    %16 = memref.get_global @e : memref<f64> {x}
    %17 = scf.if %arg3 -> (i32) {
      scf.yield {x} %arg0 : i32
    } else {
      scf.yield %arg0 : i32
    } {x}
    %18 = scf.for unsigned %arg8 = %arg0 to %arg0 step %arg0 iter_args(%arg9 = %arg1) -> (f32)  : i32 {
      scf.yield %arg9 : f32
    } {x}
    %19 = scf.while (%arg8 = %arg0) : (i32) -> f32 {
      scf.condition(%arg3) {x} %arg1 : f32
    } do {
    ^bb0(%arg8: f32):
      scf.yield %arg0 : i32
    } attributes {x}
    scf.while : () -> () {
      scf.condition(%arg3)
    } do {
      scf.yield
    }
    %20 = scf.index_switch %arg2 {x} -> i32
    case 1 {
      scf.yield %arg0 : i32
    }
    default {
      scf.yield %arg0 : i32
    }
    scf.index_switch %arg2
    case 1 {
      scf.yield
    }
    default {
    }
    %21 = scf.parallel (%arg8) = (%arg2) to (%arg2) step (%arg2) init (%arg1) -> f32 {
      scf.reduce(%arg1 : f32) {
      ^bb0(%arg9: f32, %arg10: f32):
        scf.reduce.return %arg9 {x} : f32
      } {x}
    } {x}
    scf.parallel (%arg8) = (%arg2) to (%arg2) step (%arg2) {
      scf.reduce
    }
    %22 = scf.execute_region -> i32 no_inline {
      scf.yield %arg0 : i32
    } {x}
    cf.assert %arg3, "a" {x}
    cf.cond_br %arg3 weights([1, 2]), ^bb1(%arg0 : i32), ^bb3 {x}
  ^bb1(%23: i32):
    cf.switch %23 : i32, [
      default: ^bb3,
      -1: ^bb1(%arg0 : i32),
      2: ^bb3
    ] {x}
  ^bb2:
    cf.switch %arg0 : i32, [
      default: ^bb3]
  ^bb3:
    cf.br ^bb1(%arg0 : i32) {x}
  ^bb4:
    return {x} %arg0 : i32
  }
}
