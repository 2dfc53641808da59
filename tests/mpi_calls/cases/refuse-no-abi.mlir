// passes: unify
llvm.func @MPI_Barrier(!llvm.ptr) -> i32
llvm.func @MPI_Probe(i32, i32, !llvm.ptr, !llvm.ptr) -> i32

llvm.func @look(%comm: !llvm.ptr, %peer: i32, %status: !llvm.ptr) {
  %a = llvm.call @MPI_Barrier(%comm) : (!llvm.ptr) -> i32
  %b = llvm.call @MPI_Probe(%peer, %a, %comm, %status) : (i32, i32, !llvm.ptr, !llvm.ptr) -> i32
  llvm.return
}
