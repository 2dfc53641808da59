//--- NCCL's id is made before its init
module attributes {spmd.models = ["nccl"]} {
  func.func private @ncclGetUniqueId(memref<128xi8>) -> i32
  func.func @main() {
    %world = spmd.commWorld()
    %id = memref.alloca() : memref<128xi8>
    %status = func.call @ncclGetUniqueId(%id) : (memref<128xi8>) -> i32
    [[|spmd.init()]]
    %rank = spmd.getRankInComm(%world)  // finds: error 1
    [[spmd.init()|]]
    spmd.finalize()
    return
  }
}
//--- use before init
func.func @main() {
  %world = spmd.commWorld()
  [[|spmd.init()]]
  %rank = spmd.getRankInComm(%world)  // finds: error 1
  [[spmd.init()|]]
  spmd.finalize()
  return
}
//--- each model has its own init
[[|spmd.init() {usedModel = 1 : i32}]]
%other = spmd.commWorld() {usedModel = 1 : i32}
spmd.barrier(%other) {usedModel = 1 : i32}  // finds: error 1
[[spmd.init() {usedModel = 1 : i32}|]]
spmd.finalize() {usedModel = 1 : i32}
//--- a second init
[[spmd.init()|]]  // finds: error 1
//--- use after finalize
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  [[spmd.finalize()|]]
  spmd.barrier(%world)  // finds: error 1
  [[|spmd.finalize()]]
  return
}
//--- a second finalize
func.func @main() {
  spmd.init()
  spmd.finalize()
  [[spmd.finalize()|]]  // finds: error 1
  return
}
//--- returning without finalize
func.func @main() {
  spmd.init()
  [[|spmd.finalize()]]
  return  // finds: error 1
}
//--- exit with success needs finalize, and with failure ends the job
func.func private @exit(i32)
// main
func.call @exit([[%k0|%k1]]) : (i32) -> ()  // finds: error 1
//--- a function drops its communicator
func.func private @meet(%comm: !spmd.comm) {
  %own = spmd.commDup(%comm)  // finds: warning 1
  spmd.barrier(%own)
  [[|spmd.commDestroy(%own)]]
  return
}
// main
func.call @meet(%world) : (!spmd.comm) -> ()
//--- a communicator's handle is overwritten
%slots = memref.alloca() : memref<2x!spmd.comm>
scf.for %i = %c0 to %c2 step %c1 {
  %half = spmd.commSplit(%world, %parity, %rank)  // finds: warning 1
  memref.store %half, %slots[ [[%c0|%i]] ] : memref<2x!spmd.comm>
}
scf.for %i = %c0 to [[%c1|%c2]] step %c1 {
  %kept = memref.load %slots[%i] : memref<2x!spmd.comm>
  spmd.commDestroy(%kept)
}
//--- a communicator that its caller keeps to the end is not lost
func.func private @make(%comm: !spmd.comm) -> !spmd.comm {
  %own = spmd.commDup(%comm)  // finds: warning 1
  return [[%comm|%own]] : !spmd.comm
}
// main
%made = func.call @make(%world) : (!spmd.comm) -> !spmd.comm
spmd.barrier(%made)
//--- groups are lost in a loop
scf.for %i = %c0 to %c2 step %c1 {
  %group = spmd.commGroup(%world)  // finds: warning 1
  [[|spmd.groupFree(%group)]]
}
//--- the code of a datatype is overwritten
%type = spmd.typeVector(%n1, %n2, %n0, %i32)  // finds: warning 1
%code = spmd.toCode(%type) : i32
memref.store %code, %room[%c1] : memref<4xi32>
spmd.bcast(%world, %wide, [[%room|%wide]], %k0)
//--- an operator is lost with its frame
llvm.func @keep(%in: !llvm.ptr, %out: !llvm.ptr, %count: !llvm.ptr, %type: !llvm.ptr) {
  llvm.return
}
func.func private @make() {
  %function = llvm.mlir.addressof @keep : !llvm.ptr
  %true = arith.constant true
  %operator = spmd.reduceOpCreate(%function, %true)  // finds: warning 1
  [[|spmd.reduceOpFree(%operator)]]
  return
}
// main
func.call @make() : () -> ()
//--- NCCL needs no init
module attributes {spmd.models = ["[[mpi|nccl]]"]} {
  func.func @main() {
    %world = spmd.commWorld()
    %rank = spmd.getRankInComm(%world)  // finds: error 1
    return
  }
}
