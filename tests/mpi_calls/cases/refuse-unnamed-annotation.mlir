// passes: unify
llvm.func @__spmd_collective(i32, !llvm.ptr)

llvm.func @solve(%comm: i32, %name: !llvm.ptr) {
  llvm.call @__spmd_collective(%comm, %name) : (i32, !llvm.ptr) -> ()
  llvm.return
}
