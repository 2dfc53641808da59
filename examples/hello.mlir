// MLIR's mpi dialect: rank 0 sends a greeting, and rank 1 prints it.
//
//   spmdc run -n 2 examples/hello.mlir
memref.global "private" constant @greeting : memref<12xi8> =
  dense<[104, 101, 108, 108, 111, 44, 32, 116, 104, 101, 114, 101]>  // "hello, there"

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %tag = arith.constant 99 : i32
  %started = mpi.init : !mpi.retval
  %is_running = mpi.retval_check %started = <MPI_SUCCESS> : i1
  cf.assert %is_running, "MPI did not start"
  %world = mpi.comm_world : !mpi.comm
  %rank = mpi.comm_rank(%world) : i32
  %size = mpi.comm_size(%world) : i32

  // A process that is alone has nobody to greet.
  %has_company = arith.cmpi sgt, %size, %one : i32
  %is_first = arith.cmpi eq, %rank, %zero : i32
  %sends = arith.andi %is_first, %has_company : i1
  scf.if %sends {
    %text = memref.get_global @greeting : memref<12xi8>
    // The order is buffer, tag, peer.
    mpi.send(%text, %tag, %one, %world) : memref<12xi8>, i32, i32
  }
  %receives = arith.cmpi eq, %rank, %one : i32
  scf.if %receives {
    %text = memref.alloca() : memref<12xi8>
    mpi.recv(%text, %tag, %zero, %world) : memref<12xi8>, i32, i32
    printf.print_format "{}\n", %text : memref<12xi8>
  }
  mpi.finalize
  return %zero : i32
}
