// passes: unify
// A defined function is followed; calls that fit no row stay; MPI takes the first free model.
module attributes {spmd.models = ["shmem"]} {
  func.func private @PMPI_Barrier(i32) -> i32
  func.func private @MPI_Comm_rank(i32, f64) -> i32
  func.func private @MPI_Comm_size(i32) -> i32
  func.func private @MPI_Bcast(!llvm.ptr, i32, i32, i32, i32) -> i32
  func.func private @MPI_Win_fence(i32, i32) -> i32

  func.func @MPI_Barrier(%comm: i32) -> i32 {
    %code = call @PMPI_Barrier(%comm) : (i32) -> i32
    return %code : i32
  }

  func.func @use(%comm: i32, %real: f64, %data: !llvm.ptr) {
    %two_reals = arith.constant 0x4c000821 : i32
    %a = call @MPI_Barrier(%comm) : (i32) -> i32
    %b = call @MPI_Comm_rank(%comm, %real) : (i32, f64) -> i32
    %c = call @MPI_Comm_size(%comm) : (i32) -> i32
    %d = call @MPI_Bcast(%data, %a, %two_reals, %a, %comm) : (!llvm.ptr, i32, i32, i32, i32) -> i32
    %e = call @MPI_Win_fence(%a, %comm) : (i32, i32) -> i32
    return
  }
}
