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
