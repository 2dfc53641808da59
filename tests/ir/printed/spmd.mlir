// The short form leaves out unused results, known types and defaults.
module attributes {spmd.models = ["mpi", "nccl"]} {
  func.func @f(%bytes: i64, %root: i32) -> !spmd.error {
    spmd.init() {usedModel = 1 : i32}
    %world = spmd.commWorld()
    %rank, %error = spmd.getRankInComm(%world)
    %size = spmd.getSizeOfComm(%world)
    spmd.getDeviceInComm(%world)
    %unused = spmd.malloc(%world, %bytes) : !llvm.ptr
    %both:2 = spmd.malloc(%world, %bytes) : memref<?xf64>, !spmd.error
    %request = spmd.bcast(%world, %both#0, %both#0, %size) {isBlocking = false}
    spmd.wait(%request) loc("ring.c":12:3)
    spmd.send(%world, %both#0, %root, %root) {isBuffered = true, spmd.executionKind = "All"}
    printf.print_format "\22{}\22\09\\ {}\n", %rank : i32, %bytes : i64 {note}
    "other.use"(%error) : (!spmd.error) -> ()
    return %both#1 : !spmd.error
  }
}
