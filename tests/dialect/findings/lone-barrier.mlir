func.func private @meet(%comm: !mpi.comm) {
  %zero = arith.constant 0 : i32
  %rank = mpi.comm_rank(%comm) : i32
  %is_first = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_first {
    mpi.barrier(%comm)  // FINDS collective-order: mpi.barrier
  }
  return
}

func.func @main() {
  mpi.init
  %world = mpi.comm_world : !mpi.comm
  call @meet(%world) : (!mpi.comm) -> ()
  mpi.finalize
  return
}
