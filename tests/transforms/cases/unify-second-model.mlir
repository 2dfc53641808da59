// passes: unify
module attributes {spmd.models = ["shmem"]} {
  func.func @both() {
    spmd.init()
    mpi.init
    %rank = mpi.comm_rank : i32
    return
  }
}
