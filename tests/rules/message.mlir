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
