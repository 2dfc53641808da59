"builtin.module"() <{sym_name = "standard"}> ({
  "memref.global"() <{alignment = 64 : i64, constant, initial_value = dense<[[1, 2], [3, -4]]> : tensor<2x2xi32>, sym_name = "table", sym_visibility = "private", type = memref<2x2xi32>}> : () -> ()
  "memref.global"() <{initial_value = dense<[1.500000e+00, -1.000000e-01, 0x7F800000]> : tensor<3xf32>, sym_name = "weights", type = memref<3xf32>}> : () -> ()
  "memref.global"() <{initial_value = dense<2.500000e+00> : tensor<4xf64>, sym_name = "splat", type = memref<4xf64>}> : () -> ()
  "memref.global"() <{initial_value = dense<[1, -1]> : tensor<2xi16>, sym_name = "bytes", type = memref<2xi16>}> : () -> ()
  "memref.global"() <{initial_value = dense<[true, false]> : tensor<2xi1>, sym_name = "flags", type = memref<2xi1>}> : () -> ()
  "memref.global"() <{initial_value, sym_name = "scalar", sym_visibility = "public", type = memref<i64>}> : () -> ()
  "memref.global"() <{sym_name = "elsewhere", sym_visibility = "private", type = memref<8xi8>}> : () -> ()
  "llvm.mlir.global"() <{addr_space = 0 : i32, constant, global_type = !llvm.array<3 x i8>, linkage = #llvm.linkage<internal>, sym_name = "text", unnamed_addr = 0 : i64, value = "a\0A\00", visibility_ = 0 : i64}> ({
  }) : () -> ()
  "llvm.mlir.global"() <{addr_space = 0 : i32, alignment = 4 : i64, constant, dso_local, global_type = !llvm.array<2 x i32>, linkage = #llvm.linkage<private>, sym_name = "numbers", unnamed_addr = 2 : i64, value = dense<[1, 2]> : tensor<2xi32>, visibility_ = 0 : i64}> ({
  }) : () -> ()
  "llvm.mlir.global"() <{addr_space = 0 : i32, global_type = i32, linkage = #llvm.linkage<external>, sym_name = "counter", thread_local_, unnamed_addr = 1 : i64, value = 0 : i32, visibility_ = 1 : i64}> ({
  }) : () -> ()
  "llvm.mlir.global"() <{addr_space = 0 : i32, global_type = !llvm.ptr, linkage = #llvm.linkage<external>, sym_name = "stream", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  }) : () -> ()
  "llvm.mlir.global"() <{addr_space = 0 : i32, global_type = !llvm.ptr, linkage = #llvm.linkage<internal>, sym_name = "pointer", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
    %0 = "llvm.mlir.addressof"() <{global_name = @counter}> : () -> !llvm.ptr
    "llvm.return"(%0) : (!llvm.ptr) -> ()
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, arg_attrs = [{llvm.noundef}], function_type = !llvm.func<i32 (ptr, ...)>, linkage = #llvm.linkage<external>, sym_name = "printf", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (...)>, linkage = #llvm.linkage<external>, sym_name = "any", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<fastcc>, function_type = !llvm.func<i32 (i32)>, linkage = #llvm.linkage<weak>, res_attrs = [{llvm.noundef}], sym_name = "quick", sym_visibility = "private", unnamed_addr = 2 : i64, visibility_ = 1 : i64}> ({
  ^bb0(%a: i32):
    "llvm.return"(%a) : (i32) -> ()
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void ()>, linkage = #llvm.linkage<internal>, sym_name = "stop", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
    "llvm.unreachable"() : () -> ()
  }) : () -> ()
  "func.func"() <{arg_attrs = [{demo.a}, {}], function_type = (i32, f64) -> (i32, f64), no_inline, res_attrs = [{demo.b = 1 : i8}, {}], sym_name = "external", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{function_type = () -> ((i32) -> i32), sym_name = "quoted name", sym_visibility = "nested"}> ({
  }) : () -> ()
  "func.func"() <{arg_attrs = [{demo.a}, {}], function_type = (i32, f64) -> i32, sym_name = "calls"}> ({
  ^bb0(%a: i32, %x: f64):
    %r:2 = "func.call"(%a, %x) <{callee = @external, no_inline}> : (i32, f64) -> (i32, f64)
    %f = "func.constant"() <{value = @calls}> : () -> ((i32, f64) -> i32)
    %s = "func.call_indirect"(%f, %r#0, %r#1) : ((i32, f64) -> i32, i32, f64) -> i32
    %t, %u = "builtin.unrealized_conversion_cast"(%s, %x) {demo.a} : (i32, f64) -> (i64, f32)
    %none = "builtin.unrealized_conversion_cast"() : () -> i8
    "func.return"(%s) {demo.a} : (i32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1, i32) -> (), sym_name = "branches"}> ({
  ^bb0(%c: i1, %a: i32):
    "cf.assert"(%c) <{msg = "must \22hold\22"}> : (i1) -> ()
    "cf.br"()[^define] : () -> ()
  ^use(%p: i32, %q: i1):
    %sum = "arith.addi"(%late, %p) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    "cf.cond_br"(%q, %sum, %c)[^use, ^end] <{branch_weights = array<i32: 1, 9>, operandSegmentSizes = array<i32: 1, 2, 0>}> : (i1, i32, i1) -> ()
  ^define:
    %late = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    "cf.switch"(%a, %a, %c)[^end, ^use, ^last] <{case_operand_segments = array<i32: 2, 0>, case_values = dense<[-1, 7]> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 2>}> : (i32, i32, i1) -> ()
  ^last:
    "cf.switch"(%a, %a, %c)[^use] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 2, 0>}> : (i32, i32, i1) -> ()
  ^end:
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1, index, i32, f32) -> (), sym_name = "structured"}> ({
  ^bb0(%c: i1, %n: index, %a: i32, %x: f32):
    "scf.if"(%c) ({
      "scf.yield"() : () -> ()
    }, {
    }) {demo.a} : (i1) -> ()
    %r:2 = "scf.if"(%c) ({
      "scf.yield"(%a, %x) : (i32, f32) -> ()
    }, {
      "scf.yield"(%a, %x) : (i32, f32) -> ()
    }) : (i1) -> (i32, f32)
    "scf.for"(%n, %n, %n) ({
    ^bb0(%i: index):
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    %sum = "scf.for"(%a, %a, %a, %x) <{unsignedCmp}> ({
    ^bb0(%i: i32, %s: f32):
      "scf.yield"(%s) : (f32) -> ()
    }) : (i32, i32, i32, f32) -> f32
    %w = "scf.while"(%a) ({
    ^bb0(%v: i32):
      "scf.condition"(%c, %x) : (i1, f32) -> ()
    }, {
    ^body(%y: f32):
      "scf.yield"(%a) : (i32) -> ()
    }) {demo.a} : (i32) -> f32
    "scf.while"() ({
      "scf.condition"(%c) : (i1) -> ()
    }, {
      "scf.yield"() : () -> ()
    }) : () -> ()
    %picked = "scf.index_switch"(%n) <{cases = array<i64: 2>}> ({
      "scf.yield"(%a) : (i32) -> ()
    }, {
      "scf.yield"(%a) : (i32) -> ()
    }) {demo.a} : (index) -> i32
    "scf.index_switch"(%n) <{cases = array<i64: -1>}> ({
      "scf.yield"() : () -> ()
    }, {
      "scf.yield"() : () -> ()
    }) : (index) -> ()
    "scf.parallel"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 2, 2, 2, 0>}> ({
    ^bb0(%i: index, %j: index):
      "scf.reduce"() : () -> ()
    }) : (index, index, index, index, index, index) -> ()
    %p:2 = "scf.parallel"(%n, %n, %n, %x, %a) <{operandSegmentSizes = array<i32: 1, 1, 1, 2>}> ({
    ^bb0(%i: index):
      "scf.reduce"(%x, %a) ({
      ^bb0(%l: f32, %m: f32):
        "scf.reduce.return"(%l) : (f32) -> ()
      }, {
      ^bb0(%l: i32, %m: i32):
        "scf.reduce.return"(%m) : (i32) -> ()
      }) : (f32, i32) -> ()
    }) : (index, index, index, f32, i32) -> (f32, i32)
    %e = "scf.execute_region"() <{no_inline}> ({
      "cf.br"()[^next] : () -> ()
    ^next:
      "scf.yield"(%a) : (i32) -> ()
    }) : () -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index, f32, memref<64xi8>) -> (), sym_name = "memory"}> ({
  ^bb0(%n: index, %x: f32, %bytes: memref<64xi8>):
    %heap = "memref.alloc"(%n) <{alignment = 8 : i64, operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<?x8xf32>
    %stack = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f32, 3>
    %placed = "memref.alloc"(%n) <{operandSegmentSizes = array<i32: 0, 1>}> : (index) -> memref<4xf32, strided<[1], offset: ?>>
    "memref.store"(%x, %stack) : (f32, memref<f32, 3>) -> ()
    %y = "memref.load"(%heap, %n, %n) <{nontemporal = true}> : (memref<?x8xf32>, index, index) -> f32
    "memref.copy"(%heap, %heap) : (memref<?x8xf32>, memref<?x8xf32>) -> ()
    %any = "memref.cast"(%heap) : (memref<?x8xf32>) -> memref<*xf32>
    %size = "memref.dim"(%heap, %n) : (memref<?x8xf32>, index) -> index
    %part = "memref.subview"(%heap, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 2, -9223372036854775808>, static_strides = array<i64: 1, 2>}> : (memref<?x8xf32>, index, index) -> memref<2x?xf32, strided<[8, 2], offset: ?>>
    %view = "memref.view"(%bytes, %n, %n) : (memref<64xi8>, index, index) -> memref<?xf32>
    %flat = "memref.reinterpret_cast"(%heap, %n) <{operandSegmentSizes = array<i32: 1, 0, 1, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: -9223372036854775808>, static_strides = array<i64: 1>}> : (memref<?x8xf32>, index) -> memref<?xf32>
    %table = "memref.get_global"() <{name = @table}> : () -> memref<2x2xi32>
    "memref.dealloc"(%heap) : (memref<?x8xf32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (i32, ptr)>, linkage = #llvm.linkage<external>, sym_name = "pointers", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%a: i32, %p: !llvm.ptr):
    %one = "llvm.mlir.constant"() <{value = 1 : i64}> : () -> i64
    %undef = "llvm.mlir.undef"() : () -> !llvm.struct<(i32, array<2 x i32>)>
    %poison = "llvm.mlir.poison"() : () -> !llvm.struct<"pair", packed (i8, ptr<1>)>
    %null = "llvm.mlir.zero"() : () -> !llvm.ptr
    %slot = "llvm.alloca"(%one) <{alignment = 8 : i64, elem_type = !llvm.struct<(i32, array<2 x i32>)>}> : (i64) -> !llvm.ptr
    %argument = "llvm.alloca"(%one) <{elem_type = i8, inalloca}> : (i64) -> !llvm.ptr
    %field = "llvm.getelementptr"(%slot, %a) <{elem_type = !llvm.struct<(i32, array<2 x i32>)>, noWrapFlags = 7 : i32, rawConstantIndices = array<i32: 0, 1, -2147483648>}> : (!llvm.ptr, i32) -> !llvm.ptr
    %next = "llvm.getelementptr"(%p) <{elem_type = i8, noWrapFlags = 0 : i32, rawConstantIndices = array<i32: -1>}> : (!llvm.ptr) -> !llvm.ptr
    "llvm.store"(%a, %field) <{ordering = 0 : i64}> : (i32, !llvm.ptr) -> ()
    "llvm.store"(%a, %field) <{alignment = 4 : i64, ordering = 5 : i64, volatile_}> : (i32, !llvm.ptr) -> ()
    %b = "llvm.load"(%field) <{invariant, ordering = 0 : i64}> : (!llvm.ptr) -> i32
    %c = "llvm.load"(%field) <{alignment = 4 : i64, ordering = 7 : i64, syncscope = "agent", volatile_}> : (!llvm.ptr) -> i32
    %same = "llvm.icmp"(%p, %null) <{predicate = 7 : i64}> : (!llvm.ptr, !llvm.ptr) -> i1
    %bits = "llvm.ptrtoint"(%p) : (!llvm.ptr) -> i64
    %back = "llvm.inttoptr"(%bits) : (i64) -> !llvm.ptr
    %filled = "llvm.insertvalue"(%undef, %a) <{position = array<i64: 1, 0>}> : (!llvm.struct<(i32, array<2 x i32>)>, i32) -> !llvm.struct<(i32, array<2 x i32>)>
    %inner = "llvm.extractvalue"(%filled) <{position = array<i64: 1>}> : (!llvm.struct<(i32, array<2 x i32>)>) -> !llvm.array<2 x i32>
    %d = "llvm.call"(%p, %a) <{CConv = #llvm.cconv<ccc>, TailCallKind = #llvm.tailcallkind<none>, callee = @printf, fastmathFlags = #llvm.fastmath<none>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 2, 0>, var_callee_type = !llvm.func<i32 (ptr, ...)>}> : (!llvm.ptr, i32) -> i32
    %e = "llvm.call"(%a) <{CConv = #llvm.cconv<fastcc>, TailCallKind = #llvm.tailcallkind<tail>, arg_attrs = [{llvm.noundef}], callee = @quick, fastmathFlags = #llvm.fastmath<none>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>, res_attrs = [{llvm.noundef}]}> : (i32) -> i32
    "llvm.call"(%p, %a) <{CConv = #llvm.cconv<ccc>, TailCallKind = #llvm.tailcallkind<none>, fastmathFlags = #llvm.fastmath<none>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 2, 0>}> : (!llvm.ptr, i32) -> ()
    "llvm.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, f32, i1, index, f64) -> (), sym_name = "arithmetic"}> ({
  ^bb0(%a: i32, %x: f32, %c: i1, %n: index, %wide: f64):
    %true = "arith.constant"() <{value = true}> : () -> i1
    %least = "arith.constant"() <{value = -9223372036854775808 : i64}> : () -> i64
    %all = "arith.constant"() <{value = -1 : i8}> : () -> i8
    %tenth = "arith.constant"() <{value = 1.000000e-01 : f32}> : () -> f32
    %half = "arith.constant"() <{value = 0.0999755859375 : f16}> {demo.a} : () -> f16
    %nan = "arith.constant"() <{value = 0x7FF8000000000000 : f64}> : () -> f64
    %wrapped = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<nsw, nuw>}> : (i32, i32) -> i32
    %exact = "arith.divsi"(%a, %a) <{isExact}> : (i32, i32) -> i32
    %fast = "arith.mulf"(%x, %x) <{fastmath = #arith.fastmath<nnan,ninf>}> {demo.a} : (f32, f32) -> f32
    %less = "arith.cmpi"(%a, %a) <{predicate = 2 : i64}> : (i32, i32) -> i1
    %unordered = "arith.cmpf"(%x, %x) <{fastmath = #arith.fastmath<fast>, predicate = 14 : i64}> : (f32, f32) -> i1
    %chosen = "arith.select"(%c, %a, %a) : (i1, i32, i32) -> i32
    %sum, %carry = "arith.addui_extended"(%a, %a) : (i32, i32) -> (i32, i1)
    %signed:2 = "arith.mulsi_extended"(%a, %a) : (i32, i32) -> (i32, i32)
    %unsigned:2 = "arith.mului_extended"(%a, %a) : (i32, i32) -> (i32, i32)
    %extsi = "arith.extsi"(%a) : (i32) -> i64
    %extui = "arith.extui"(%a) : (i32) -> i64
    %sitofp = "arith.sitofp"(%a) : (i32) -> f32
    %uitofp = "arith.uitofp"(%a) : (i32) -> f32
    %fptosi = "arith.fptosi"(%x) : (f32) -> i32
    %fptoui = "arith.fptoui"(%x) : (f32) -> i32
    %index_cast = "arith.index_cast"(%n) : (index) -> i32
    %index_castui = "arith.index_castui"(%a) : (i32) -> index
    %bitcast = "arith.bitcast"(%a) : (i32) -> f32
    %trunci = "arith.trunci"(%a) <{overflowFlags = #arith.overflow<nsw>}> : (i32) -> i8
    %extf = "arith.extf"(%x) <{fastmath = #arith.fastmath<contract>}> : (f32) -> f64
    %truncf = "arith.truncf"(%wide) <{roundingmode = 3 : i32}> : (f64) -> f32
    %clampf = "math.clampf"(%x, %x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32, f32) -> f32
    %sine, %cosine = "math.sincos"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> (f32, f32)
    %fpowi = "math.fpowi"(%x, %a) <{fastmath = #arith.fastmath<none>}> : (f32, i32) -> f32
    %addi = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    %subi = "arith.subi"(%a, %a) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    %muli = "arith.muli"(%a, %a) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    %shli = "arith.shli"(%a, %a) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    %divsi = "arith.divsi"(%a, %a) : (i32, i32) -> i32
    %divui = "arith.divui"(%a, %a) : (i32, i32) -> i32
    %shrsi = "arith.shrsi"(%a, %a) : (i32, i32) -> i32
    %shrui = "arith.shrui"(%a, %a) : (i32, i32) -> i32
    %ceildivsi = "arith.ceildivsi"(%a, %a) : (i32, i32) -> i32
    %ceildivui = "arith.ceildivui"(%a, %a) : (i32, i32) -> i32
    %floordivsi = "arith.floordivsi"(%a, %a) : (i32, i32) -> i32
    %remsi = "arith.remsi"(%a, %a) : (i32, i32) -> i32
    %remui = "arith.remui"(%a, %a) : (i32, i32) -> i32
    %andi = "arith.andi"(%a, %a) : (i32, i32) -> i32
    %ori = "arith.ori"(%a, %a) : (i32, i32) -> i32
    %xori = "arith.xori"(%a, %a) : (i32, i32) -> i32
    %maxsi = "arith.maxsi"(%a, %a) : (i32, i32) -> i32
    %maxui = "arith.maxui"(%a, %a) : (i32, i32) -> i32
    %minsi = "arith.minsi"(%a, %a) : (i32, i32) -> i32
    %minui = "arith.minui"(%a, %a) : (i32, i32) -> i32
    %addf = "arith.addf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %subf = "arith.subf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %mulf = "arith.mulf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %divf = "arith.divf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %remf = "arith.remf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %maximumf = "arith.maximumf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %minimumf = "arith.minimumf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %maxnumf = "arith.maxnumf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %minnumf = "arith.minnumf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %negf = "arith.negf"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %absf = "math.absf"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %acos = "math.acos"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %acosh = "math.acosh"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %asin = "math.asin"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %asinh = "math.asinh"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %atan = "math.atan"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %atanh = "math.atanh"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %cbrt = "math.cbrt"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %ceil = "math.ceil"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %cos = "math.cos"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %cosh = "math.cosh"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %erf = "math.erf"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %erfc = "math.erfc"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %exp = "math.exp"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %exp2 = "math.exp2"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %expm1 = "math.expm1"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %floor = "math.floor"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %log = "math.log"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %log10 = "math.log10"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %log1p = "math.log1p"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %log2 = "math.log2"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %round = "math.round"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %roundeven = "math.roundeven"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %rsqrt = "math.rsqrt"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %sin = "math.sin"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %sinh = "math.sinh"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %sqrt = "math.sqrt"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %tan = "math.tan"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %tanh = "math.tanh"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %trunc = "math.trunc"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    %atan2 = "math.atan2"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %copysign = "math.copysign"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %powf = "math.powf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %fma = "math.fma"(%x, %x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32, f32) -> f32
    %isfinite = "math.isfinite"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> i1
    %isinf = "math.isinf"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> i1
    %isnan = "math.isnan"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> i1
    %isnormal = "math.isnormal"(%x) <{fastmath = #arith.fastmath<none>}> : (f32) -> i1
    %absi = "math.absi"(%a) : (i32) -> i32
    %ctlz = "math.ctlz"(%a) : (i32) -> i32
    %cttz = "math.cttz"(%a) : (i32) -> i32
    %ctpop = "math.ctpop"(%a) : (i32) -> i32
    %ipowi = "math.ipowi"(%a, %a) : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<4xf32>, memref<?x3xi8, strided<[?, 2], offset: ?>>, i32, !mpi.status, !mpi.comm) -> (), sym_name = "mpi"}> ({
  ^bb0(%m: memref<4xf32>, %s: memref<?x3xi8, strided<[?, 2], offset: ?>>, %i: i32, %status: !mpi.status, %wrapped: !mpi.comm):
    "mpi.init"() : () -> ()
    %started = "mpi.init"() {note} : () -> !mpi.retval
    %world = "mpi.comm_world"() {note} : () -> !mpi.comm
    %rank = "mpi.comm_rank"(%world) : (!mpi.comm) -> i32
    %ranked:2 = "mpi.comm_rank"(%wrapped) {note} : (!mpi.comm) -> (!mpi.retval, i32)
    %size = "mpi.comm_size"(%world) : (!mpi.comm) -> i32
    %sized:2 = "mpi.comm_size"(%world) : (!mpi.comm) -> (!mpi.retval, i32)
    %part = "mpi.comm_split"(%world, %i, %rank) : (!mpi.comm, i32, i32) -> !mpi.comm
    %split:2 = "mpi.comm_split"(%world, %i, %rank) : (!mpi.comm, i32, i32) -> (!mpi.retval, !mpi.comm)
    "mpi.send"(%m, %i, %rank, %world) : (memref<4xf32>, i32, i32, !mpi.comm) -> ()
    %sent = "mpi.send"(%m, %i, %rank, %part) {note} : (memref<4xf32>, i32, i32, !mpi.comm) -> !mpi.retval
    "mpi.recv"(%s, %i, %rank, %world) : (memref<?x3xi8, strided<[?, 2], offset: ?>>, i32, i32, !mpi.comm) -> ()
    %received = "mpi.recv"(%m, %i, %rank, %world) : (memref<4xf32>, i32, i32, !mpi.comm) -> !mpi.retval
    %out = "mpi.isend"(%m, %i, %rank, %world) : (memref<4xf32>, i32, i32, !mpi.comm) -> !mpi.request
    %in:2 = "mpi.irecv"(%m, %i, %rank, %world) : (memref<4xf32>, i32, i32, !mpi.comm) -> (!mpi.retval, !mpi.request)
    "mpi.wait"(%out) : (!mpi.request) -> ()
    %waited = "mpi.wait"(%in#1) {note} : (!mpi.request) -> !mpi.retval
    "mpi.barrier"(%world) : (!mpi.comm) -> ()
    %met = "mpi.barrier"(%world) {note} : (!mpi.comm) -> !mpi.retval
    "mpi.allreduce"(%m, %m, %world) <{op = 11 : i32}> : (memref<4xf32>, memref<4xf32>, !mpi.comm) -> ()
    %reduced = "mpi.allreduce"(%m, %m, %world) <{op = 3 : i32}> {note} : (memref<4xf32>, memref<4xf32>, !mpi.comm) -> !mpi.retval
    %class = "mpi.error_class"(%met) {note} : (!mpi.retval) -> !mpi.retval
    %is_fine = "mpi.retval_check"(%class) <{errclass = #mpi.errclass<MPI_SUCCESS>}> {note} : (!mpi.retval) -> i1
    %is_busy = "mpi.retval_check"(%class) <{errclass = #mpi<errclass <MPI_ERR_FILE_IN_USE>>}> : (!mpi.retval) -> i1
    "mpi.finalize"() : () -> ()
    %ended = "mpi.finalize"() : () -> !mpi.retval
    "func.return"() : () -> ()
  }) : () -> ()
}) {spmd.link = ["m"]} : () -> ()
