module @standard attributes {spmd.link = ["m"]} {
  memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, -4]]> {alignment = 64 : i64}
  memref.global @weights : memref<3xf32> = dense<[1.500000e+00, -1.000000e-01, 0x7F800000]>
  memref.global @splat : memref<4xf64> = dense<2.500000e+00>
  memref.global @bytes : memref<2xi16> = dense<[1, -1]>
  memref.global @flags : memref<2xi1> = dense<[true, false]>
  memref.global "public" @scalar : memref<i64> = uninitialized
  memref.global "private" @elsewhere : memref<8xi8>
  llvm.mlir.global internal constant @text("a\0A\00") {addr_space = 0 : i32}
  llvm.mlir.global private unnamed_addr constant @numbers(dense<[1, 2]> : tensor<2xi32>) {addr_space = 0 : i32, alignment = 4 : i64, dso_local} : !llvm.array<2 x i32>
  llvm.mlir.global external hidden thread_local local_unnamed_addr @counter(0 : i32) {addr_space = 0 : i32} : i32
  llvm.mlir.global external @stream() {addr_space = 0 : i32} : !llvm.ptr
  llvm.mlir.global internal @pointer() {addr_space = 0 : i32} : !llvm.ptr {
    %0 = llvm.mlir.addressof @counter : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> i32
  llvm.func @any(...)
  llvm.func weak hidden unnamed_addr fastcc @quick(%a: i32) -> (i32 {llvm.noundef}) attributes {sym_visibility = "private"} {
    llvm.return %a : i32
  }
  llvm.func internal @stop() {
    llvm.unreachable
  }
  func.func private @external(i32 {demo.a}, f64) -> (i32 {demo.b = 1 : i8}, f64) attributes {no_inline}
  func.func nested @"quoted name"() -> ((i32) -> i32)
  func.func @calls(%a: i32 {demo.a}, %x: f64) -> i32 {
    %r:2 = call @external(%a, %x) {no_inline} : (i32, f64) -> (i32, f64)
    %f = constant @calls : (i32, f64) -> i32
    %s = call_indirect %f(%r#0, %r#1) : (i32, f64) -> i32
    %t, %u = builtin.unrealized_conversion_cast %s, %x : i32, f64 to i64, f32 {demo.a}
    %none = builtin.unrealized_conversion_cast to i8
    return {demo.a} %s : i32
  }
  func.func @branches(%c: i1, %a: i32) {
    cf.assert %c, "must \22hold\22"
    cf.br ^define
  ^use(%p: i32, %q: i1):
    %sum = arith.addi %late, %p : i32
    cf.cond_br %q weights([1, 9]), ^use(%sum, %c : i32, i1), ^end
  ^define:
    %late = arith.addi %a, %a : i32
    cf.switch %a : i32, [
      default: ^end,
      -1: ^use(%a, %c : i32, i1),
      7: ^last
    ]
  ^last:
    cf.switch %a : i32, [
      default: ^use(%a, %c : i32, i1)]
  ^end:
    return
  }
  func.func @structured(%c: i1, %n: index, %a: i32, %x: f32) {
    scf.if %c {
    } {demo.a}
    %r:2 = scf.if %c -> (i32, f32) {
      scf.yield %a, %x : i32, f32
    } else {
      scf.yield %a, %x : i32, f32
    }
    scf.for %i = %n to %n step %n {
    }
    %sum = scf.for unsigned %i = %a to %a step %a iter_args(%s = %x) -> (f32)  : i32 {
      scf.yield %s : f32
    }
    %w = scf.while (%v = %a) : (i32) -> f32 {
      scf.condition(%c) %x : f32
    } do {
    ^body(%y: f32):
      scf.yield %a : i32
    } attributes {demo.a}
    scf.while : () -> () {
      scf.condition(%c)
    } do {
      scf.yield
    }
    %picked = scf.index_switch %n {demo.a} -> i32
    case 2 {
      scf.yield %a : i32
    }
    default {
      scf.yield %a : i32
    }
    scf.index_switch %n
    case -1 {
      scf.yield
    }
    default {
    }
    scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
      scf.reduce
    }
    %p:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %a) -> (f32, i32) {
      scf.reduce(%x, %a : f32, i32) {
      ^bb0(%l: f32, %m: f32):
        scf.reduce.return %l : f32
      }, {
      ^bb0(%l: i32, %m: i32):
        scf.reduce.return %m : i32
      }
    }
    %e = scf.execute_region -> i32 no_inline {
      cf.br ^next
    ^next:
      scf.yield %a : i32
    }
    return
  }
  func.func @memory(%n: index, %x: f32, %bytes: memref<64xi8>) {
    %heap = memref.alloc(%n) {alignment = 8 : i64} : memref<?x8xf32>
    %stack = memref.alloca() : memref<f32, 3>
    %placed = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>>
    memref.store %x, %stack[] : memref<f32, 3>
    %y = memref.load %heap[%n, %n] {nontemporal = true} : memref<?x8xf32>
    memref.copy %heap, %heap : memref<?x8xf32> to memref<?x8xf32>
    %any = memref.cast %heap : memref<?x8xf32> to memref<*xf32>
    %size = memref.dim %heap, %n : memref<?x8xf32>
    %part = memref.subview %heap[%n, 0] [2, %n] [1, 2] : memref<?x8xf32> to memref<2x?xf32, strided<[8, 2], offset: ?>>
    %view = memref.view %bytes[%n][%n] : memref<64xi8> to memref<?xf32>
    %flat = memref.reinterpret_cast %heap to offset: [0], sizes: [%n], strides: [1] : memref<?x8xf32> to memref<?xf32>
    %table = memref.get_global @table : memref<2x2xi32>
    memref.dealloc %heap : memref<?x8xf32>
    return
  }
  llvm.func @pointers(%a: i32, %p: !llvm.ptr) {
    %one = llvm.mlir.constant(1 : i64) : i64
    %undef = llvm.mlir.undef : !llvm.struct<(i32, array<2 x i32>)>
    %poison = llvm.mlir.poison : !llvm.struct<"pair", packed (i8, ptr<1>)>
    %null = llvm.mlir.zero : !llvm.ptr
    %slot = llvm.alloca %one x !llvm.struct<(i32, array<2 x i32>)> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %argument = llvm.alloca %one x i8 {inalloca} : (i64) -> !llvm.ptr
    %field = llvm.getelementptr inbounds|nuw %slot[0, 1, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, array<2 x i32>)>
    %next = llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %a, %field : i32, !llvm.ptr
    llvm.store volatile %a, %field atomic release {alignment = 4 : i64} : i32, !llvm.ptr
    %b = llvm.load %field {invariant} : !llvm.ptr -> i32
    %c = llvm.load volatile %field atomic seq_cst {alignment = 4 : i64, syncscope = "agent"} : !llvm.ptr -> i32
    %same = llvm.icmp "ule" %p, %null : !llvm.ptr
    %bits = llvm.ptrtoint %p : !llvm.ptr to i64
    %back = llvm.inttoptr %bits : i64 to !llvm.ptr
    %filled = llvm.insertvalue %a, %undef[1, 0] : !llvm.struct<(i32, array<2 x i32>)>
    %inner = llvm.extractvalue %filled[1] : !llvm.struct<(i32, array<2 x i32>)>
    %d = llvm.call @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
    %e = llvm.call fastcc tail @quick(%a) : (i32 {llvm.noundef}) -> (i32 {llvm.noundef})
    llvm.call %p(%a) : !llvm.ptr, (i32) -> ()
    llvm.return
  }
  func.func @arithmetic(%a: i32, %x: f32, %c: i1, %n: index, %wide: f64) {
    %true = arith.constant true
    %least = arith.constant -9223372036854775808 : i64
    %all = arith.constant -1 : i8
    %tenth = arith.constant 1.000000e-01 : f32
    %half = arith.constant {demo.a} 0.0999755859375 : f16
    %nan = arith.constant 0x7FF8000000000000 : f64
    %wrapped = arith.addi %a, %a overflow<nsw, nuw> : i32
    %exact = arith.divsi %a, %a exact : i32
    %fast = arith.mulf %x, %x fastmath<nnan,ninf> {demo.a} : f32
    %less = arith.cmpi slt, %a, %a : i32
    %unordered = arith.cmpf uno, %x, %x fastmath<fast> : f32
    %chosen = arith.select %c, %a, %a : i32
    %sum, %carry = arith.addui_extended %a, %a : i32, i1
    %signed:2 = arith.mulsi_extended %a, %a : i32
    %unsigned:2 = arith.mului_extended %a, %a : i32
    %extsi = arith.extsi %a : i32 to i64
    %extui = arith.extui %a : i32 to i64
    %sitofp = arith.sitofp %a : i32 to f32
    %uitofp = arith.uitofp %a : i32 to f32
    %fptosi = arith.fptosi %x : f32 to i32
    %fptoui = arith.fptoui %x : f32 to i32
    %index_cast = arith.index_cast %n : index to i32
    %index_castui = arith.index_castui %a : i32 to index
    %bitcast = arith.bitcast %a : i32 to f32
    %trunci = arith.trunci %a overflow<nsw> : i32 to i8
    %extf = arith.extf %x fastmath<contract> : f32 to f64
    %truncf = arith.truncf %wide toward_zero : f64 to f32
    %clampf = math.clampf %x to [%x, %x] : f32
    %sine, %cosine = math.sincos %x : f32
    %fpowi = math.fpowi %x, %a : f32, i32
    %addi = arith.addi %a, %a : i32
    %subi = arith.subi %a, %a : i32
    %muli = arith.muli %a, %a : i32
    %shli = arith.shli %a, %a : i32
    %divsi = arith.divsi %a, %a : i32
    %divui = arith.divui %a, %a : i32
    %shrsi = arith.shrsi %a, %a : i32
    %shrui = arith.shrui %a, %a : i32
    %ceildivsi = arith.ceildivsi %a, %a : i32
    %ceildivui = arith.ceildivui %a, %a : i32
    %floordivsi = arith.floordivsi %a, %a : i32
    %remsi = arith.remsi %a, %a : i32
    %remui = arith.remui %a, %a : i32
    %andi = arith.andi %a, %a : i32
    %ori = arith.ori %a, %a : i32
    %xori = arith.xori %a, %a : i32
    %maxsi = arith.maxsi %a, %a : i32
    %maxui = arith.maxui %a, %a : i32
    %minsi = arith.minsi %a, %a : i32
    %minui = arith.minui %a, %a : i32
    %addf = arith.addf %x, %x : f32
    %subf = arith.subf %x, %x : f32
    %mulf = arith.mulf %x, %x : f32
    %divf = arith.divf %x, %x : f32
    %remf = arith.remf %x, %x : f32
    %maximumf = arith.maximumf %x, %x : f32
    %minimumf = arith.minimumf %x, %x : f32
    %maxnumf = arith.maxnumf %x, %x : f32
    %minnumf = arith.minnumf %x, %x : f32
    %negf = arith.negf %x : f32
    %absf = math.absf %x : f32
    %acos = math.acos %x : f32
    %acosh = math.acosh %x : f32
    %asin = math.asin %x : f32
    %asinh = math.asinh %x : f32
    %atan = math.atan %x : f32
    %atanh = math.atanh %x : f32
    %cbrt = math.cbrt %x : f32
    %ceil = math.ceil %x : f32
    %cos = math.cos %x : f32
    %cosh = math.cosh %x : f32
    %erf = math.erf %x : f32
    %erfc = math.erfc %x : f32
    %exp = math.exp %x : f32
    %exp2 = math.exp2 %x : f32
    %expm1 = math.expm1 %x : f32
    %floor = math.floor %x : f32
    %log = math.log %x : f32
    %log10 = math.log10 %x : f32
    %log1p = math.log1p %x : f32
    %log2 = math.log2 %x : f32
    %round = math.round %x : f32
    %roundeven = math.roundeven %x : f32
    %rsqrt = math.rsqrt %x : f32
    %sin = math.sin %x : f32
    %sinh = math.sinh %x : f32
    %sqrt = math.sqrt %x : f32
    %tan = math.tan %x : f32
    %tanh = math.tanh %x : f32
    %trunc = math.trunc %x : f32
    %atan2 = math.atan2 %x, %x : f32
    %copysign = math.copysign %x, %x : f32
    %powf = math.powf %x, %x : f32
    %fma = math.fma %x, %x, %x : f32
    %isfinite = math.isfinite %x : f32
    %isinf = math.isinf %x : f32
    %isnan = math.isnan %x : f32
    %isnormal = math.isnormal %x : f32
    %absi = math.absi %a : i32
    %ctlz = math.ctlz %a : i32
    %cttz = math.cttz %a : i32
    %ctpop = math.ctpop %a : i32
    %ipowi = math.ipowi %a, %a : i32
    return
  }
  func.func @mpi(%m: memref<4xf32>, %s: memref<?x3xi8, strided<[?, 2], offset: ?>>, %i: i32, %status: !mpi.status, %wrapped: !mpi.comm) {
    mpi.init
    %started = mpi.init {note} : !mpi.retval
    %world = mpi.comm_world {note} : !mpi.comm
    %rank = mpi.comm_rank(%world) : i32
    %ranked:2 = mpi.comm_rank(%wrapped) {note} : !mpi.retval, i32
    %size = mpi.comm_size(%world) : i32
    %sized:2 = mpi.comm_size(%world) : !mpi.retval, i32
    %part = mpi.comm_split(%world, %i, %rank) : !mpi.comm
    %split:2 = mpi.comm_split(%world, %i, %rank) : !mpi.retval, !mpi.comm
    mpi.send(%m, %i, %rank, %world) : memref<4xf32>, i32, i32
    %sent = mpi.send(%m, %i, %rank, %part) {note} : memref<4xf32>, i32, i32 -> !mpi.retval
    mpi.recv(%s, %i, %rank, %world) : memref<?x3xi8, strided<[?, 2], offset: ?>>, i32, i32
    %received = mpi.recv(%m, %i, %rank, %world) : memref<4xf32>, i32, i32 -> !mpi.retval
    %out = mpi.isend(%m, %i, %rank, %world) : memref<4xf32>, i32, i32 -> !mpi.request
    %in:2 = mpi.irecv(%m, %i, %rank, %world) : memref<4xf32>, i32, i32 -> !mpi.retval, !mpi.request
    mpi.wait(%out) : !mpi.request
    %waited = mpi.wait(%in#1) {note} : !mpi.request -> !mpi.retval
    mpi.barrier(%world)
    %met = mpi.barrier(%world) {note} -> !mpi.retval
    mpi.allreduce(%m, %m, MPI_MINLOC, %world) : memref<4xf32>, memref<4xf32>
    %reduced = mpi.allreduce(%m, %m, MPI_SUM, %world) {note} : memref<4xf32>, memref<4xf32> -> !mpi.retval
    %class = mpi.error_class %met {note} : !mpi.retval
    %is_fine = mpi.retval_check %class = <MPI_SUCCESS> {note} : i1
    %is_busy = mpi.retval_check %class = <MPI_ERR_FILE_IN_USE> : i1
    mpi.finalize
    %ended = mpi.finalize : !mpi.retval
    return
  }
}
