//--- a buffered message is never received | --np=2
scf.if %first {
  spmd.send(%world, %a, %k1, %k0) {isBuffered = true}  // finds: error 2
} else {
  [[|spmd.recv(%world, %b, %k0, %k0)]]
}
//--- a standard send is never received | --np=2
scf.if %first {
  spmd.send(%world, %a, [[%k1|%nobody]], %k0)  // finds: error 2
}
//--- the root receives one message too few
scf.if %first {
  %end = arith.index_cast [[%last|%size]] : i32 to index
  scf.for %i = %c1 to %end step %c1 {
    spmd.recv(%world, %b, %any, %any)
  }
} else {
  spmd.send(%world, %a, %k0, %rank)  // finds: error 2
}
//--- a message may be shorter than the receive, but not longer | --np=2
scf.if %first {
  spmd.send(%world, %wide, %n3, %i32, %k1, %k0)
} else {
  spmd.recv(%world, %room, [[%n2|%n4]], %i32, %k0, %k0)  // finds: error 2
}
//--- a non-blocking receive truncates | --np=2
%request = spmd.recv(%world, [[%b|%room]], %left, %k0) {isBlocking = false}  // finds: error 2
spmd.send(%world, %wide, %right, %k0)
spmd.wait(%request)
//--- messages do not overtake each other | --np=2
scf.if %first {
  spmd.send(%world, %wide, %k1, %k0) {isBuffered = true}
  spmd.send(%world, %a, %k1, %k1) {isBuffered = true}
} else {
  spmd.recv(%world, %b, %k0, [[%any|%k1]])  // finds: error 2
  spmd.recv(%world, %room, %k0, %any)
}
//--- a wildcard may meet the longer message first | --np=3
scf.if %first {
  spmd.recv(%world, %b, [[%any|%k1]], %k0)  // finds: error 3
  spmd.recv(%world, %room, %any, %k0)
} else {
  %count = arith.extsi %rank : i32 to i64
  spmd.send(%world, %wide, %count, %i32, %k0, %k0)
}
//--- another type of the same size | --np=2
scf.if %first {
  spmd.send(%world, %a, %k1, %k0)
} else {
  %box = memref.alloca() : memref<1x[[f32|i32]]>
  spmd.recv(%world, %box, %k0, %k0)  // finds: error 2
}
//--- an empty message has no type
spmd.sendrecv(%world, %a, [[%n1|%n0]], %i32, %right, %k0, %b, %n1, %f32, %left, %k0)  // finds: error 1
//--- a process stays in a tree reduction after it has sent
%true = arith.constant true
%false = arith.constant false
%end:2 = scf.while (%bit = %k1, %stays = %true) : (i32, i1) -> (i32, i1) {
  %is_inside = arith.cmpi slt, %bit, %size : i32
  %again = arith.andi %is_inside, %stays : i1
  scf.condition(%again) %bit, %stays : i32, i1
} do {
^round(%bit: i32, %stays: i1):
  %partner = arith.xori %rank, %bit : i32
  %sends = arith.cmpi slt, %partner, %rank : i32
  %goes_on = scf.if %sends -> i1 {
    spmd.send(%world, %a, %partner, %k0)  // finds: error 4
    scf.yield [[%true|%false]] : i1
  } else {
    %exists = arith.cmpi slt, %partner, %size : i32
    %has_sent = arith.remsi %rank, %bit : i32
    %is_fresh = arith.cmpi eq, %has_sent, %k0 : i32
    %receives = arith.andi %exists, %is_fresh : i1
    scf.if %receives {
      spmd.recv(%world, %b, %partner, %k0)
    }
    scf.yield %true : i1
  }
  %next = arith.muli %bit, %k2 : i32
  scf.yield %next, %goes_on : i32, i1
}
//--- sendrecv truncates
spmd.sendrecv(%world, %wide, %n4, %i32, %right, %k0, %room, [[%n3|%n4]], %i32, %left, %k0)  // finds: error 1
//--- waitAny need not finish the first request first | --np=3
scf.if %first {
  %requests = memref.alloca() : memref<2x!spmd.req>
  %statuses = memref.alloca() : memref<2x!spmd.status>
  %one = spmd.recv(%world, %a, %k1, %k0) {isBlocking = false}
  %two = spmd.recv(%world, %b, %k2, %k0) {isBlocking = false}
  memref.store %one, %requests[%c0] : memref<2x!spmd.req>
  memref.store %two, %requests[%c1] : memref<2x!spmd.req>
  %position = spmd.waitAny(%k2, %requests)
  spmd.waitAll(%k2, %requests, %statuses)
  %is_late = arith.cmpi eq, %position, [[%k1|%k2]] : i32
  scf.if %is_late {
    spmd.send(%world, %a, %k1, %k0) {isBuffered = true}  // finds: error 3
  }
} else {
  spmd.send(%world, %a, %k0, %k0)
}
//--- an operation on a stream sends what an earlier one has received | --np=2
func.func private @cudaStreamCreate(memref<1xi64>) -> i32
func.func private @cudaStreamSynchronize(i64) -> i32
// main
spmd.init() {usedModel = 1 : i32}
%gpus = spmd.commWorld() {usedModel = 1 : i32}
%stream_variable = memref.alloca() : memref<1xi64>
%stream_made = func.call @cudaStreamCreate(%stream_variable) : (memref<1xi64>) -> i32
%stream_handle = memref.load %stream_variable[%c0] : memref<1xi64>
%stream = spmd.castStream(%stream_variable) {usedModel = 1 : i32}
scf.if %first {
  spmd.recv(%gpus, %b, %n1, %i32, %k1, %k0, %stream) {usedModel = 1 : i32, isBlocking = false}
  spmd.send(%gpus, %b, %n1, %i32, %k1, %k0, %stream) {usedModel = 1 : i32, isBlocking = false}
} else {
  memref.store %k7, %a[%c0] : memref<1xi32>
  spmd.send(%gpus, %a, %n1, %i32, %k0, %k0, %stream) {usedModel = 1 : i32}
  spmd.recv(%gpus, %b, %n1, %i32, %k0, %k0, %stream) {usedModel = 1 : i32}
}
%code = func.call @cudaStreamSynchronize(%stream_handle) : (i64) -> i32
%echo = memref.load %b[%c0] : memref<1xi32>
%is_wrong = arith.cmpi [[eq|ne]], %echo, %k7 : i32
scf.if %is_wrong {
  spmd.send(%world, %a, %k0, %k0) {isBuffered = true}  // finds: error 2
}
spmd.finalize() {usedModel = 1 : i32}
//--- the last process sends past the end of a chain
%is_last = arith.cmpi eq, %rank, %last : i32
%to = arith.select %is_last, [[%k0|%nobody]], %above : i32
%before = arith.subi %rank, %k1 : i32
%from = arith.select %first, %nobody, %before : i32
spmd.recv(%world, %b, %from, %k0)
spmd.send(%world, %a, %to, %k0)  // finds: error 1
//--- two of a pair are four of its element
%pair = spmd.typeVector(%n1, %n2, %n0, %i32)
spmd.typeCommit(%pair)
spmd.sendrecv(%world, %wide, %n2, %pair, %right, %k0, %room, [[%n3|%n4]], %i32, %left, %k0)  // finds: error 1
//--- the order of the members counts, also in a message that is shorter
%mixed = spmd.constDatatype() {typeAttr = !llvm.struct<(i32, f32, i32)>}
%start = spmd.constDatatype() {typeAttr = !llvm.struct<([[f32, i32|i32, f32]])>}
spmd.sendrecv(%world, %wide, %n1, %start, %right, %k0, %room, %n1, %mixed, %left, %k0)  // finds: error 1
//--- packed bytes match any data
%bytes = spmd.constDatatype() {typeAttr = [[i8|!llvm.array<1 x i8>]]}
spmd.sendrecv(%world, %wide, %n8, %bytes, %right, %k0, %room, %n2, %f32, %left, %k0)  // finds: error 1
//--- a huge signature is compared without being expanded | --np=1
%many = arith.constant 1000000000 : i64
%bytes = arith.constant 8000000000 : index
%sent = memref.alloc(%bytes) : memref<?xi8>
%received = memref.alloc(%bytes) : memref<?xi8>
%pair = spmd.constDatatype() {typeAttr = !llvm.struct<(f32, i32)>}
%other = spmd.constDatatype() {typeAttr = !llvm.struct<([[i32, f32|f32, i32]])>}
%huge = spmd.typeVector(%many, %n1, %n8, %pair)
spmd.typeCommit(%huge)
spmd.sendrecv(%world, %sent, %n1, %huge, %k0, %k0, %received, %many, %other, %k0, %k0)  // finds: error 1
//--- the program aborts for one order of the senders | --np=3
scf.if %first {
  spmd.recv(%world, %b, [[%any|%k1]], %k0)  // finds: warning 3
  spmd.recv(%world, %a, %any, %k0)
  %sender = memref.load %b[%c0] : memref<1xi32>
  %is_expected = arith.cmpi eq, %sender, %k1 : i32
  cf.assert %is_expected, "rank 1 comes first"
} else {
  spmd.send(%world, %a, %k0, %k0)
}
//--- a fault lies behind a test of convergence on what was skipped
%rounds = arith.constant 100000000 : i32
%one = arith.constant 1.0 : f32
%norm = memref.alloca() : memref<1xf32>
%own = scf.for %i = %k0 to %rounds step %k1 iter_args(%partial = %one) -> f32 : i32 {
  %next = arith.addf %partial, %one : f32
  scf.yield %next : f32
}
memref.store %own, %norm[%c0] : memref<1xf32>
spmd.allreduce(%world, %norm, %norm, %sum)
%total = memref.load %norm[%c0] : memref<1xf32>
%is_rough = arith.cmpf oge, %total, %one : f32
scf.if %is_rough { spmd.barrier(%world) }
spmd.sendrecv(%world, %wide, %n2, %i32, %right, %k0, %room, [[%n1|%n2]], %i32, %left, %k0)  // finds: warning 1
