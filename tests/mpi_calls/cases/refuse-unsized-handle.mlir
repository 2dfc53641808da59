// passes: unify
llvm.func @MPI_Type_free(!llvm.ptr) -> i32

llvm.func @release(%type: !llvm.ptr) {
  %code = llvm.call @MPI_Type_free(%type) : (!llvm.ptr) -> i32
  llvm.return
}
