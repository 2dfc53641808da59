// passes: unify
llvm.mlir.global external @ompi_mpi_comm_world() : !llvm.struct<()>
llvm.mlir.global internal constant @name("solve\00")
llvm.func @__spmd_collective(!llvm.ptr, !llvm.ptr)
llvm.func @__spmd_same_on(!llvm.ptr, !llvm.ptr, i64)
llvm.func @__spmd_same(!llvm.ptr, i64)

llvm.func @solve(%comm: !llvm.ptr, %data: !llvm.ptr, %bytes: i64) {
  %world = llvm.mlir.addressof @ompi_mpi_comm_world : !llvm.ptr
  %name = llvm.mlir.addressof @name : !llvm.ptr
  llvm.call @__spmd_collective(%world, %name) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.call @__spmd_same_on(%comm, %data, %bytes) : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call @__spmd_same(%data, %bytes) : (!llvm.ptr, i64) -> ()
  llvm.return
}
