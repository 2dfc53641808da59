//--- all receive first | --np=3
[[|%request =]] spmd.recv(%world, %b, %left, %k0) [[|{isBlocking = false}]]  // finds: error 3
spmd.send(%world, %a, %right, %k0)
[[|spmd.wait(%request)]]
//--- all send first, which works only with buffering | --np=3
spmd.send(%world, %a, %right, %k0) [[|{isBuffered = true}]]  // finds: warning 3
spmd.recv(%world, %b, %left, %k0)
//--- tags in another order need buffering too | --np=2
scf.if %first {
  spmd.send(%world, %a, %k1, %k0)  // finds: warning 2
  spmd.send(%world, %a, %k1, %k1)
} else {
  spmd.recv(%world, %b, %k0, [[%k1|%k0]])
  spmd.recv(%world, %b, %k0, [[%k0|%k1]])
}
//--- nobody sends | --np=2
scf.if %first {
  spmd.recv(%world, %b, [[%k1|%nobody]], %k0)  // finds: error 2
}
//--- the tag does not match | --np=2
spmd.sendrecv(%world, %a, %n1, %i32, %right, %k1, %b, %n1, %i32, %left, [[%k2|%any]])  // finds: error 2
//--- the communicator does not match | --np=2
%copy = spmd.commDup(%world)
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false}
spmd.recv([[%copy|%world]], %b, %left, %k0)  // finds: error 2
spmd.wait(%request)
spmd.commDestroy(%copy)
//--- a wait before the send that it needs | --np=2
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
[[spmd.wait(%request)|]]  // finds: error 2
spmd.send(%world, %a, %right, %k0)
[[|spmd.wait(%request)]]
//--- a message across a collective | --np=2
scf.if %first {
  spmd.recv(%world, %b, %k1, %k0)  // finds: error 2
}
[[spmd.barrier(%world)|]]
scf.if %second {
  spmd.send(%world, %a, %k0, %k0)
}
[[|spmd.barrier(%world)]]
//--- two communicators in opposite orders
%copy = spmd.commDup(%world)
scf.if %first {
  spmd.barrier(%world)  // finds: error 2
  spmd.barrier(%copy)
} else {
  spmd.barrier([[%copy|%world]])
  spmd.barrier([[%world|%copy]])
}
spmd.commDestroy(%copy)
//--- two models in opposite orders
spmd.init() {usedModel = 1 : i32}
%other = spmd.commWorld() {usedModel = 1 : i32}
scf.if %first {
  spmd.bcast(%world, %a, %a, %k0)  // finds: error 2
  spmd.barrier(%other) {usedModel = 1 : i32}
} else {
  [[|spmd.bcast(%world, %a, %a, %k0)]]
  spmd.barrier(%other) {usedModel = 1 : i32}
  [[spmd.bcast(%world, %a, %a, %k0)|]]
}
spmd.finalize() {usedModel = 1 : i32}
//--- a wildcard may take the message of the higher rank | --np=3
scf.if %first {
  spmd.recv(%world, %b, [[%any|%k1]], %k0)
  spmd.recv(%world, %b, %k2, %k0)  // finds: error 3
} else {
  spmd.send(%world, %a, %k0, %k0)
}
//--- or that of the lower rank | --np=3
scf.if %first {
  spmd.recv(%world, %b, %any, %k0)
  spmd.recv(%world, %b, [[%k1|%any]], %k0)  // finds: error 3
} else {
  spmd.send(%world, %a, %k0, %k0)
}
//--- pairs that leave one over with an odd count
%partner = arith.xori %rank, %k1 : i32
%wrapped = arith.remsi %partner, %size : i32
%exists = arith.cmpi slt, %partner, %size : i32
%peer = arith.select %exists, %partner, [[%wrapped|%nobody]] : i32
spmd.sendrecv(%world, %a, %n1, %i32, %peer, %k0, %b, %n1, %i32, %peer, %k0)  // finds: error 3
//--- the process that goes astray is blamed, not those that wait for it | --np=3
%third = arith.cmpi eq, %rank, %k2 : i32
scf.if %third {
  spmd.recv(%world, %b, [[%k2|%nobody]], %k0)  // finds: error 3
}
spmd.barrier(%world)
//--- nor is a send that waits behind two that meet head to head | --np=3
scf.if %first {
  spmd.send(%world, %a, %k1, %k0)
} else {
  %partner = arith.subi %k3, %rank : i32
  spmd.send(%world, %a, %partner, %k0) [[|{isBuffered = true}]]  // finds: warning 3
  scf.if %second {
    spmd.recv(%world, %b, %k0, %k0)
  }
  spmd.recv(%world, %b, %partner, %k0)
}
//--- a ring of sends, and sendrecv
[[spmd.send(%world, %a, %right, %k0)|]]  // finds: warning 1
[[spmd.recv(%world, %b, %left, %k0)|]]
spmd.sendrecv(%world, %a, %n1, %i32, %right, %k0, %b, %n1, %i32, %left, %k0)
//--- a loop polls for a message that is sent only after it | --np=2
%requests = memref.alloca() : memref<1x!spmd.req>
%statuses = memref.alloca() : memref<1x!spmd.status>
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
memref.store %request, %requests[%c0] : memref<1x!spmd.req>
[[|spmd.send(%world, %a, %right, %k0)]]
%true = arith.constant true
scf.while : () -> () {
  %done = spmd.testAll(%k1, %requests, %statuses)  // finds: error 2
  %again = arith.xori %done, %true : i1
  scf.condition(%again)
} do {
  scf.yield
}
[[spmd.send(%world, %a, %right, %k0)|]]
//--- a loop polls for a send that is received only after it | --np=2
%requests = memref.alloca() : memref<1x!spmd.req>
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false}  // finds: warning 2
memref.store %request, %requests[%c0] : memref<1x!spmd.req>
[[|spmd.recv(%world, %b, %left, %k0)]]
%true = arith.constant true
scf.while : () -> () {
  %position, %done = spmd.testAny(%k1, %requests)
  %again = arith.xori %done, %true : i1
  scf.condition(%again)
} do {
  scf.yield
}
[[spmd.recv(%world, %b, %left, %k0)|]]
//--- waitAny needs buffering for its second request | --np=2
%requests = memref.alloca() : memref<2x!spmd.req>
%statuses = memref.alloca() : memref<2x!spmd.status>
%receiving = spmd.recv(%world, %b, %left, %k1) {isBlocking = false}
%sending = spmd.send(%world, %a, %right, %k0) {isBlocking = false}  // finds: warning 2
memref.store %receiving, %requests[%c0] : memref<2x!spmd.req>
memref.store %sending, %requests[%c1] : memref<2x!spmd.req>
[[%position = spmd.waitAny(%k2, %requests)|]]
spmd.recv(%world, %room, %left, %k0)
spmd.send(%world, %a, %right, %k1)
spmd.waitAll(%k2, %requests, %statuses)
//--- a wildcard may take a message that another wildcard sets free | --np=4
%fourth = arith.cmpi eq, %rank, %k3 : i32
scf.if %first {
  spmd.recv(%world, %b, [[%any|%k2]], %k0)
  spmd.recv(%world, %b, %k1, %k0)  // finds: error 4
} else {
  scf.if %second {
    spmd.recv(%world, %b, %any, %k0)
  }
  %target = arith.select %fourth, %k1, %k0 : i32
  spmd.send(%world, %a, %target, %k0) {isBuffered = true}
}
//--- or one that is sent after a buffered one | --np=3
scf.if %first {
  spmd.send(%world, %a, %k1, %k0)
  spmd.send(%world, %a, %k2, %k0)
} else {
  scf.if %second {
    spmd.send(%world, %a, %k2, %k0)
    spmd.recv(%world, %b, %k0, %k0)
  } else {
    spmd.recv(%world, %b, [[%any|%k1]], %k0)
    spmd.recv(%world, %b, %k0, %k0)  // finds: error 3
  }
}
//--- a server answers the sender that the status names | --np=4
scf.if %first {
  scf.for %i = %k1 to %size step %k1 : i32 {
    %request = spmd.recv(%world, %b, %any, %any) {isBlocking = false}
    %status = spmd.waitStatus(%request)
    %source = spmd.getStatusSource(%status)
    spmd.send(%world, %a, [[%k1|%source]], %k0) {isBuffered = true}
  }
} else {
  spmd.send(%world, %a, %k0, %rank)
  spmd.recv(%world, %b, %k0, %k0)  // finds: error 4
}
//--- NCCL buffers nothing, so a ring needs a group | --np=3
func.func private @cudaStreamCreate(memref<1xi64>) -> i32
func.func private @cudaStreamSynchronize(i64) -> i32
// main
spmd.init() {usedModel = 1 : i32}
%gpus = spmd.commWorld() {usedModel = 1 : i32}
%stream_variable = memref.alloca() : memref<1xi64>
%stream_made = func.call @cudaStreamCreate(%stream_variable) : (memref<1xi64>) -> i32
%stream_handle = memref.load %stream_variable[%c0] : memref<1xi64>
%stream = spmd.castStream(%stream_variable) {usedModel = 1 : i32}
spmd.send(%gpus, %a, %n1, %i32, %right, %k0, %stream) {usedModel = 1 : i32[[|, isBlocking = false]]}  // finds: error 3
spmd.recv(%gpus, %b, %n1, %i32, %left, %k0, %stream) {usedModel = 1 : i32[[|, isBlocking = false]]}
%code = func.call @cudaStreamSynchronize(%stream_handle) : (i64) -> i32
spmd.finalize() {usedModel = 1 : i32}
//--- a synchronisation waits for its own stream only | --np=2
func.func private @cudaStreamCreate(memref<1xi64>) -> i32
func.func private @cudaStreamSynchronize(i64) -> i32
// main
spmd.init() {usedModel = 1 : i32}
%gpus = spmd.commWorld() {usedModel = 1 : i32}
%busy_variable = memref.alloca() : memref<1xi64>
%busy_made = func.call @cudaStreamCreate(%busy_variable) : (memref<1xi64>) -> i32
%busy_handle = memref.load %busy_variable[%c0] : memref<1xi64>
%busy = spmd.castStream(%busy_variable) {usedModel = 1 : i32}
%idle_variable = memref.alloca() : memref<1xi64>
%idle_made = func.call @cudaStreamCreate(%idle_variable) : (memref<1xi64>) -> i32
%idle_handle = memref.load %idle_variable[%c0] : memref<1xi64>
%idle = spmd.castStream(%idle_variable) {usedModel = 1 : i32}
spmd.recv(%gpus, %b, %n1, %i32, %left, %k0, %busy) {usedModel = 1 : i32, isBlocking = false}
%early = func.call @cudaStreamSynchronize([[%busy_handle|%idle_handle]]) : (i64) -> i32  // finds: error 2
spmd.send(%gpus, %a, %n1, %i32, %right, %k0, %idle) {usedModel = 1 : i32, isBlocking = false}
%late = func.call @cudaStreamSynchronize(%busy_handle) : (i64) -> i32
spmd.finalize() {usedModel = 1 : i32}
//--- a mesh whose rows and columns close a cycle | --np=4
%row_number = arith.divsi %rank, %k2 : i32
%row = spmd.commSplit(%world, %row_number, %rank)
%column = spmd.commSplit(%world, %parity, %rank)
%diagonal = arith.cmpi eq, %row_number, %parity : i32
scf.if %diagonal {
  spmd.allreduce(%row, %a, %b, %sum)  // finds: error 4
  spmd.allreduce(%column, %a, %b, %sum)
} else {
  spmd.allreduce([[%column|%row]], %a, %b, %sum)
  spmd.allreduce([[%row|%column]], %a, %b, %sum)
}
spmd.commDestroy(%row)
spmd.commDestroy(%column)
//--- a loop that counts its tests of a receive might still give up | --np=2
%requests = memref.alloca() : memref<1x!spmd.req>
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
memref.store %request, %requests[%c0] : memref<1x!spmd.req>
[[|spmd.send(%world, %a, %right, %k0)]]
%true = arith.constant true
%rounds = scf.while (%i = %k0) : (i32) -> i32 {
  %position, %done = spmd.testAny(%k1, %requests)  // finds: warning 2
  %again = arith.xori %done, %true : i1
  scf.condition(%again) %i : i32
} do {
^round(%i: i32):
  %next = arith.addi %i, %k1 : i32
  scf.yield %next : i32
}
//--- a loop that counts its tests of a send needs buffering all the same | --np=2
%requests = memref.alloca() : memref<1x!spmd.req>
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false}  // finds: warning 2
memref.store %request, %requests[%c0] : memref<1x!spmd.req>
[[|spmd.recv(%world, %b, %left, %k0)]]
%true = arith.constant true
%rounds = scf.while (%i = %k0) : (i32) -> i32 {
  %position, %done = spmd.testAny(%k1, %requests)
  %again = arith.xori %done, %true : i1
  scf.condition(%again) %i : i32
} do {
^round(%i: i32):
  %next = arith.addi %i, %k1 : i32
  scf.yield %next : i32
}
[[spmd.recv(%world, %b, %left, %k0)|]]
//--- a send can wait for a process that polls in a counted loop | --np=2
scf.if %first {
  spmd.send(%world, %a, %k1, %k0)  // finds: warning 2
  spmd.send(%world, %a, %k1, %k1)
} else {
  %requests = memref.alloca() : memref<1x!spmd.req>
  %statuses = memref.alloca() : memref<1x!spmd.status>
  %request = spmd.recv(%world, %b, %k0, %k1) {isBlocking = false}
  memref.store %request, %requests[%c0] : memref<1x!spmd.req>
  [[spmd.waitAll(%k1, %requests, %statuses)|]]
  %many = arith.constant 2000 : i32
  scf.for %i = %k0 to %many step %k1 : i32 {
    %done = spmd.testAll(%k1, %requests, %statuses)
  }
  spmd.recv(%world, %room, %k0, %k0)
  spmd.waitAll(%k1, %requests, %statuses)
}
//--- two calls of a function that tests are not a loop | --np=2
func.func private @look(%requests: memref<1x!spmd.req>) {
  %one = arith.constant 1 : i32
  %position, %done = spmd.testAny(%one, %requests)
  return
}
// main
%requests = memref.alloca() : memref<1x!spmd.req>
%statuses = memref.alloca() : memref<1x!spmd.status>
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
memref.store %request, %requests[%c0] : memref<1x!spmd.req>
func.call @look(%requests) : (memref<1x!spmd.req>) -> ()
func.call @look(%requests) : (memref<1x!spmd.req>) -> ()
func.call @look(%requests) : (memref<1x!spmd.req>) -> ()
[[|spmd.send(%world, %a, %right, %k0)]]
spmd.waitAll(%k1, %requests, %statuses)  // finds: error 2
//--- a loop that reads a coarse clock gives up, and one that sleeps does not | --np=2
func.func private @time(!llvm.ptr) -> i64
func.func private @sleep(i32) -> i32
// main
%requests = memref.alloca() : memref<1x!spmd.req>
%statuses = memref.alloca() : memref<1x!spmd.status>
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
memref.store %request, %requests[%c0] : memref<1x!spmd.req>
%null = llvm.mlir.zero : !llvm.ptr
%start = func.call @time(%null) : (!llvm.ptr) -> i64
%limit = arith.addi %start, %n2 : i64
%true = arith.constant true
scf.while : () -> () {
  %done = spmd.testAll(%k1, %requests, %statuses)  // finds: error 2
  [[%rest = func.call @sleep(%k1) : (i32) -> i32|%now = func.call @time(%null) : (!llvm.ptr) -> i64]]
  %is_early = arith.cmpi slt, [[%start|%now]], %limit : i64
  %is_open = arith.xori %done, %true : i1
  %again = arith.andi %is_open, %is_early : i1
  scf.condition(%again)
} do {
  scf.yield
}
spmd.send(%world, %a, %right, %k0)
spmd.waitAll(%k1, %requests, %statuses)
//--- a synchronous send is never buffered
spmd.send(%world, %a, %right, %k0) {[[isSynchronous|isBuffered]] = true}  // finds: error 1
spmd.recv(%world, %b, %left, %k0)
//--- a probe waits for a message that has been received
spmd.send(%world, %a, %right, %k0) {isBuffered = true}
[[spmd.recv(%world, %b, %left, %k0)|]]
%status = spmd.probe(%world, %any, %k0)  // finds: error 1
[[|spmd.recv(%world, %b, %left, %k0)]]
//--- a loop probes for the wrong tag
spmd.send(%world, %a, %right, %k0) {isBuffered = true}
scf.while : () -> () {
  %is_there, %status = spmd.testProbe(%world, %any, [[%k1|%k0]])  // finds: error 1
  %false = arith.constant false
  %goes_on = arith.cmpi eq, %is_there, %false : i1
  scf.condition(%goes_on)
} do {
  scf.yield
}
spmd.recv(%world, %b, %left, %k0)
//--- a persistent send is not started
%request = spmd.send(%world, %a, %right, %k0) {isBlocking = false, isPersistent = true}
[[|spmd.start(%request)]]
spmd.recv(%world, %b, %left, %k0)  // finds: error 1
spmd.wait(%request)
spmd.reqFree(%request)
//--- a cancelled receive needs no message
%request = spmd.recv(%world, %b, %left, %k0) {isBlocking = false}
[[|spmd.cancel(%request)]]
spmd.wait(%request)  // finds: error 1
//--- processes join with different bytes | --np=2
%id = memref.alloca() : memref<32xi32>
%c32 = arith.constant 32 : index
scf.for %i = %c0 to %c32 step %c1 { memref.store [[%rank|%k7]], %id[%i] : memref<32xi32> }
%comm = spmd.commJoin(%id, %size, %rank)  // finds: error 2
//--- an event is not signalled on one rank
%always = arith.constant true
%done = par.newEvent(%k0)
par.spawn { scf.if [[%first|%always]] { par.signal(%done) } }
par.wait(%done)  // finds: error 2
//--- locks in opposite orders
par.sections {
  par.atomic "one" {
    par.atomic "two" {}  // finds: error 1
  }
}, {
  par.atomic "[[two|one]]" { par.atomic "[[one|two]]" {} }
}
//--- a section receives what its sibling's counterpart sends
par.sections {
  spmd.recv(%world, %b, %left, %k0)  // finds: error 1
}, {
  spmd.send(%world, %a, %right, %k0)
} [[{par.schedule = "speculative"}|]]
