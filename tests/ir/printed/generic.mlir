// What no custom form can hold, and attributes of every kind.
module {
  "other.attributes"() <{own = 1 : i64}> {"a b" = [1, 2.000000e+00, 1 : i32, unit, @a::@"b c"], bits = array<i1: true, false>, bytes = [255 : ui8, -1 : si8], grid = dense<[[[1, 2]], [[3, 4]]]> : tensor<2x1x2xi8>, none = {}, typed = "x" : i32} : () -> ()
  "other.floats"() {a = 1.000000e-01 : f32, b = 3.1415926535897931 : f64, c = 1.67772150e+07 : f32, d = -0.000000e+00 : f64, e = 0x7FA00001 : f32, f = [0xFFF0000000000000 : f64]} : () -> ()
  "other.types"() {a = memref<*xf32, 1>, b = memref<f32, strided<[], offset: ?>>, c = () -> (() -> i1), d = !llvm.struct<"s", packed (ptr<1>, array<2 x i8>)>, e = !llvm.func<void (...)>} : () -> ()
  "other.regions"() ({
  }, {
  ^empty:
  }, {
    "other.use"(%later) : (i32) -> ()
    %later = "other.make"() : () -> i32
  }) : () -> ()
  func.func @f(%v: vector<2xi32>, %n: index, %c: i1) {
    %mask = "arith.cmpi"(%v, %v) <{predicate = 0 : i64}> : (vector<2xi32>, vector<2xi32>) -> vector<2xi1>
    %mixed = "arith.select"(%mask, %v, %v) : (vector<2xi1>, vector<2xi32>, vector<2xi32>) -> vector<2xi32>
    %whole = arith.select %c, %v, %v : vector<2xi32>
    %table = "arith.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
    scf.parallel (%i) = (%n) to (%n) step (%n) {
      "scf.reduce"() {note} : () -> ()
    }
    scf.if %c {
      scf.yield {note}
    } else {
      scf.yield loc("a.c":1:2)
    }
    return
  }
}
