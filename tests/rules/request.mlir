//--- a receive is never completed
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}  // finds: error 1
spmd.send(%world, %a, %right, %k0)
[[|spmd.wait(%request)]]
//--- a send is never completed, although it was received
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false}  // finds: error 1
spmd.recv(%world, %b, %left, %k0)
[[|spmd.wait(%request)]]
//--- a collective is completed by one process only
%request = spmd.barrier(%world) {isBlocking = false}  // finds: error 2
scf.if %first {
  spmd.wait(%request)
} else {
  [[|spmd.wait(%request)]]
}
//--- waitAll is given too few
%requests = memref.alloca() : memref<2x!spmd.req>
%statuses = memref.alloca() : memref<2x!spmd.status>
%receiving = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
%sending = spmd.send(%world, %a, %right, %k0) {isBlocking = false}  // finds: error 1
memref.store %receiving, %requests[%c0] : memref<2x!spmd.req>
memref.store %sending, %requests[%c1] : memref<2x!spmd.req>
spmd.waitAll([[%k1|%k2]], %requests, %statuses)
//--- a request is overwritten
%requests = memref.alloca() : memref<2x!spmd.req>
%statuses = memref.alloca() : memref<2x!spmd.status>
%null = spmd.reqNull()
memref.store %null, %requests[%c1] : memref<2x!spmd.req>
scf.for %i = %c0 to %c2 step %c1 {
  %request = spmd.barrier(%world) {isBlocking = false}  // finds: error 1
  memref.store %request, %requests[ [[%c0|%i]] ] : memref<2x!spmd.req>
}
spmd.waitAll(%k2, %requests, %statuses)
//--- one test need not complete it | --np=2
%requests = memref.alloca() : memref<1x!spmd.req>
%statuses = memref.alloca() : memref<1x!spmd.status>
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}  // finds: error 2
memref.store %request, %requests[%c0] : memref<1x!spmd.req>
spmd.send(%world, %a, %right, %k0)
%done = spmd.testAll(%k1, %requests, %statuses)
[[|spmd.waitAll(%k1, %requests, %statuses)]]
//--- a copy of a completed request is invalid, and the null request is not
%request = spmd.barrier(%world) {isBlocking = false}
%null = spmd.reqNull()
spmd.wait(%request)
spmd.wait([[%request|%null]])  // finds: error 1
//--- a request that was never set
%requests = memref.alloca() : memref<1x!spmd.req>
%statuses = memref.alloca() : memref<1x!spmd.status>
%null = spmd.reqNull()
[[|memref.store %null, %requests[%c0] : memref<1x!spmd.req>]]
spmd.waitAll(%k1, %requests, %statuses)  // finds: error 1
//--- what is being sent may be read, but not written
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false}
[[memref.store %k7,|%x = memref.load]] %a[%c0] : memref<1xi32>  // finds: error 1
spmd.recv(%world, %b, %left, %k0)
spmd.wait(%request)
//--- what is being received may not be read, but its neighbour may
%request = spmd.recv(%world, %wide, %n2, %i32, %left, %k0) {isBlocking = false}
spmd.send(%world, %a, %right, %k0)
%x = memref.load %wide[ [[%c1|%c2]] ] : memref<4xi32>  // finds: error 1
printf.print_format "{}\n", %x : i32
spmd.wait(%request)
//--- the gaps of a strided buffer are free
%even = memref.subview %wide[0] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2]>>
%request = spmd.bcast(%world, %even, %even, %k0) {isBlocking = false}
memref.store %k7, %wide[ [[%c2|%c1]] ] : memref<4xi32>  // finds: error 1
spmd.wait(%request)
//--- two receives into one buffer
%one = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
%two = spmd.recv(%world, [[%b|%room]], %left, %k1) {isBlocking = false}  // finds: error 1
spmd.send(%world, %a, %right, %k0)
spmd.send(%world, %a, %right, %k1)
spmd.wait(%one)
spmd.wait(%two)
//--- two sends may share a buffer, a send and a receive may not
%one = spmd.send(%world, %a, %right, %k0) {isBlocking = false}
%two = spmd.send(%world, %a, %right, %k1) {isBlocking = false}
spmd.recv(%world, [[%a|%b]], %left, %k0)  // finds: error 1
spmd.recv(%world, %b, %left, %k1)
spmd.wait(%one)
spmd.wait(%two)
//--- a buffer is freed while it is being sent
%heap = memref.alloc() : memref<1xi32>
memref.copy %a, %heap : memref<1xi32> to memref<1xi32>
%request = spmd.send(%world, %heap, %right, %k0) {isBlocking = false}
[[memref.dealloc %heap : memref<1xi32>|]]  // finds: error 1
spmd.recv(%world, %b, %left, %k0)
spmd.wait(%request)
[[|memref.dealloc %heap : memref<1xi32>]]
//--- a process with nothing to receive returns before it completes its send
func.func private @shift(%out: memref<1xi32>, %in: memref<1xi32>, %to: i32, %from: i32) {
  %world = spmd.commWorld()
  %tag = arith.constant 0 : i32
  %request = spmd.send(%world, %out, %to, %tag) {isBlocking = false}  // finds: error 1
  %is_first = arith.cmpi slt, %from, %tag : i32
  cf.cond_br %is_first, [[^done|^complete]], ^receive
^receive:
  spmd.recv(%world, %in, %from, %tag)
  cf.br ^complete
^complete:
  spmd.wait(%request)
  cf.br ^done
^done:
  return
}
// main
%is_last = arith.cmpi eq, %rank, %last : i32
%to = arith.select %is_last, %nobody, %above : i32
%from = arith.subi %rank, %k1 : i32
func.call @shift(%a, %b, %to, %from) : (memref<1xi32>, memref<1xi32>, i32, i32) -> ()
//--- a function returns while its local buffer is being sent
func.func private @start(%to: i32, %kept: memref<1xi32>) -> !spmd.req {
  %world = spmd.commWorld()
  %tag = arith.constant 0 : i32
  %local = memref.alloca() : memref<1xi32>
  memref.copy %kept, %local : memref<1xi32> to memref<1xi32>
  %request = spmd.send(%world, [[%local|%kept]], %to, %tag) {isBlocking = false}
  return %request : !spmd.req  // finds: error 1
}
// main
%request = func.call @start(%right, %a) : (i32, memref<1xi32>) -> !spmd.req
spmd.recv(%world, %b, %left, %k0)
spmd.wait(%request)
//--- waitSome may complete only one | --np=2
%requests = memref.alloca() : memref<2x!spmd.req>
%statuses = memref.alloca() : memref<2x!spmd.status>
%one = spmd.send(%world, %a, %right, %k0) {isBlocking = false}
%two = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}  // finds: error 2
memref.store %one, %requests[%c0] : memref<2x!spmd.req>
memref.store %two, %requests[%c1] : memref<2x!spmd.req>
%done = spmd.waitSome(%k2, %requests, %room, %statuses)
[[|spmd.waitAll(%k2, %requests, %statuses)]]
//--- a receive on a stream needs no wait, but it needs a message | --np=2
func.func private @cudaStreamCreate(memref<1xi64>) -> i32
func.func private @cudaStreamSynchronize(i64) -> i32
// main
spmd.init() {usedModel = 1 : i32}
%gpus = spmd.commWorld() {usedModel = 1 : i32}
%stream_variable = memref.alloca() : memref<1xi64>
%stream_made = func.call @cudaStreamCreate(%stream_variable) : (memref<1xi64>) -> i32
%stream_handle = memref.load %stream_variable[%c0] : memref<1xi64>
%stream = spmd.castStream(%stream_variable) {usedModel = 1 : i32}
spmd.recv(%gpus, %b, %n1, %i32, %left, %k0, %stream) {usedModel = 1 : i32, isBlocking = false}  // finds: error 2
[[|spmd.send(%gpus, %a, %n1, %i32, %right, %k0, %stream) {usedModel = 1 : i32}]]
spmd.finalize() {usedModel = 1 : i32}
//--- one missing wait is one finding, however often the buffer is read
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
spmd.send(%world, %a, %right, %k0)
[[|spmd.wait(%request)]]
%x = memref.load %b[%c0] : memref<1xi32>  // finds: error 1
%y = memref.load %b[%c0] : memref<1xi32>
printf.print_format "{} {}\n", %x : i32, %y : i32
//--- a persistent request is started twice
%request = spmd.send(%world, %a, %nobody, %k0) {isBlocking = false, isPersistent = true}
spmd.start(%request)
[[|spmd.wait(%request)]]
spmd.start(%request)  // finds: error 1
spmd.wait(%request)
spmd.reqFree(%request)
//--- a request that is not persistent is started
%request = spmd.send(%world, %a, %nobody, %k0) {isBlocking = false[[|, isPersistent = true]]}
spmd.start(%request)  // finds: error 1
spmd.wait(%request)
spmd.reqFree(%request)
//--- a persistent request is waited for, but never started
%request = spmd.recv(%world, %b, %nobody, %k0) {isBlocking = false, isPersistent = true}  // finds: warning 1
spmd.wait(%request)
[[|spmd.start(%request) spmd.wait(%request)]]
spmd.reqFree(%request)
//--- a persistent request is never freed
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false, isPersistent = true}  // finds: warning 1
scf.for %i = %c0 to %c3 step %c1 {
  spmd.start(%request)
  spmd.send(%world, %a, %right, %k0)
  spmd.wait(%request)
}
[[|spmd.reqFree(%request)]]
//--- a persistent request is never completed
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false, isPersistent = true}  // finds: error 1
spmd.start(%request)
spmd.send(%world, %a, %right, %k0)
[[|spmd.wait(%request) spmd.reqFree(%request)]]
//--- a persistent request owns its buffer only while it is active
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false, isPersistent = true}
memref.store %k1, %a[%c0] : memref<1xi32>
spmd.start(%request)
spmd.recv(%world, %b, %left, %k0)
[[|spmd.wait(%request)]]
memref.store %k2, %a[%c0] : memref<1xi32>  // finds: error 1
spmd.wait(%request)
spmd.reqFree(%request)
//--- a freed request is used
%request = spmd.send(%world, %a, %nobody, %k0) {isBlocking = false, isPersistent = true}
[[spmd.reqFree(%request)|]]
spmd.start(%request)  // finds: error 1
[[|spmd.wait(%request) spmd.reqFree(%request)]]
//--- the request of a collective is freed
%request = spmd.barrier(%world) {isBlocking = false}
spmd.[[reqFree|wait]](%request)  // finds: error 1
//--- a receive is freed without being cancelled
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
[[|spmd.cancel(%request)]]
spmd.reqFree(%request)  // finds: warning 1
//--- a freed send needs some sign that it has completed
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false}  // finds: warning 1
spmd.recv(%world, %b, %left, %k0)
spmd.reqFree(%request)
[[|spmd.barrier(%world)]]
//--- a request owns only the bytes that its datatype covers
%even = spmd.typeVector(%n2, %n1, %n8, %i32)
spmd.typeCommit(%even)
%request = spmd.recv(%world, %room, %n1, %even, %left, %k0) {isBlocking = false}
spmd.typeFree(%even)
memref.store %k0, [[%room[%c2] |%room[%c1] ]] : memref<4xi32>  // finds: error 1
spmd.send(%world, %wide, %n2, %i32, %right, %k0)
spmd.wait(%request)
