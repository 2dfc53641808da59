// What has no meaning to the library, but must come back as it was.
!pair = !llvm.struct<(i32, !llvm.ptr)>
!element = f32
#map = affine_map<(d0)[s0] -> (d0 + s0)>
#set = affine_set<(d0) : (d0 - 1 >= 0, 8 - d0 >= 0)>
#seven = 7 : i8
#nested = [#seven, {index = !pair}]

func.func @"a \"quoted\" name\0A"(%a: i32, %m: memref<4 x ? x !element, 2>) {
  %r:2, %s = "demo.many"(%a) <{to = "x", constant}> {"a key" = @outer::@"in ner", return} : (i32) -> (i32, !pair, vector<4x!element>)
  "demo.regions"(%r#1, %r) ({
    "demo.jump"(%s)[^second, ^second] : (vector<4xf32>) -> ()
  ^second(%x: tuple<i1, complex<f64>>):
    "demo.end"() : () -> ()
  }, {}, {
  ^empty:
  }) : (!pair, i32) -> ()
  "demo.numbers"() {
    big = 170141183460469231731687303715884105727 : i128,
    brain = 1.5 : bf16,
    byte = 255 : ui8,
    extended = 0x7FFF8000000000000000 : f80,
    half = 0x7C01 : f16,
    plain = [1, -2.5e-3, true, unit, "grüße", 0x10],
    signed = -128 : si8,
    wide = -1 : i128
  } : () -> ()
  "demo.collections"() {
    arrays = [array<i8>, array<i1: true, false>, array<f32: 1.5, -0.0>],
    bits = dense<"0x05"> : tensor<3xi1>,
    complex = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>,
    empty = dense<> : tensor<0xi32>,
    floats = dense<"0x0000803F000000C0"> : tensor<2xf32>,
    vector = dense<[1, 2]> : vector<2xi32>
  } : () -> ()
  "demo.opaque"() {
    aliases = #nested,
    dialect = #demo.thing<"a > b", (i32) -> i32, [1]> : i32,
    maps = [#map, #set],
    types = [!demo.handle, !demo.box<{a}>, memref<4xf32, #map>, memref<*xi8, "fast">, tensor<?x!element>, none]
  } : () -> ()
  %sum = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
  %flagged = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<nuw,nsw>}> : (i32, i32) -> i32
  %old = "memref.alloca"() {operand_segment_sizes = array<i32: 0, 0>} : () -> memref<2xi8, affine_map<(d0) -> (d0)>>
  %tensor = arith.constant dense<[1, 2]> : tensor<2xi32>
  %opaque = llvm.mlir.undef : !llvm.struct<(struct<"hidden", opaque>, array<2 x ptr>)>
  return
}
