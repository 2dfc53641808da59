module {
  func.func @"a \22quoted\22 name\0A"(%a: i32, %m: memref<4x?xf32, 2>) {
    %r:2, %s = "demo.many"(%a) <{constant, to = "x"}> {"a key" = @outer::@"in ner", return} : (i32) -> (i32, !llvm.struct<(i32, ptr)>, vector<4xf32>)
    "demo.regions"(%r#1, %r#0) ({
      "demo.jump"(%s)[^second, ^second] : (vector<4xf32>) -> ()
    ^second(%x: tuple<i1, complex<f64>>):
      "demo.end"() : () -> ()
    }, {
    }, {
    ^empty:
    }) : (!llvm.struct<(i32, ptr)>, i32) -> ()
    "demo.numbers"() {big = 170141183460469231731687303715884105727 : i128, brain = 1.5 : bf16, byte = 255 : ui8, extended = 0x7FFF8000000000000000 : f80, half = 0x7C01 : f16, plain = [1, -2.500000e-03, true, unit, "gr\C3\BC\C3\9Fe", 16], signed = -128 : si8, wide = -1 : i128} : () -> ()
    "demo.collections"() {arrays = [array<i8>, array<i1: true, false>, array<f32: 1.500000e+00, -0.000000e+00>], bits = dense<[true, false, true]> : tensor<3xi1>, complex = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, empty = dense<> : tensor<0xi32>, floats = dense<[1.000000e+00, -2.000000e+00]> : tensor<2xf32>, vector = dense<[1, 2]> : vector<2xi32>} : () -> ()
    "demo.opaque"() {aliases = [7 : i8, {index = !llvm.struct<(i32, ptr)>}], dialect = #demo.thing<"a > b", (i32) -> i32, [1]> : i32, maps = [affine_map<(d0)[s0] -> (d0 + s0)>, affine_set<(d0) : (d0 - 1 >= 0, 8 - d0 >= 0)>], types = [!demo.handle, !demo.box<{a}>, memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>>, memref<*xi8, "fast">, tensor<?xf32>, none]} : () -> ()
    %sum = arith.addi %a, %a : i32
    %flagged = arith.addi %a, %a overflow<nsw, nuw> : i32
    %old = memref.alloca() : memref<2xi8>
    %tensor = "arith.constant"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %opaque = llvm.mlir.undef : !llvm.struct<(!llvm.struct<"hidden", opaque>, array<2 x ptr>)>
    return
  }
}
