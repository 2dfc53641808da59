module {
  func.func @main() {
    %zero = arith.constant 0 : i32
    %first = arith.constant 0 : index
    %bytes = arith.constant 64 : i64
    spmd.init()
    %world = spmd.commWorld()
    %rank = spmd.getRankInComm(%world)
    %size = spmd.getSizeOfComm(%world)
    %small = spmd.malloc(%world, %bytes) : memref<?xf64>
    %large = spmd.realloc(%world, %small, %bytes) : memref<?xf64>
    %type = spmd.constDatatype() {typeAttr = f64}
    spmd.bcast(%world, %large, %large, %bytes, %type, %zero)
    spmd.bcast(%world, %large, %large, %size)
    %request = spmd.barrier(%world) {isBlocking = false}
    spmd.wait(%request)
    %pointer = "polygeist.memref2pointer"(%large) : (memref<?xf64>) -> !llvm.ptr
    %again = "polygeist.pointer2memref"(%pointer) : (!llvm.ptr) -> memref<?x2xi8>
    %row = "polygeist.subindex"(%again, %first) : (memref<?x2xi8>, index) -> memref<2xi8>
    printf.print_format "{}\09{}\n", %rank : i32, %row : memref<2xi8> {demo.a}
    printf.print_format "done\n"
    spmd.finalize()
    return
  }
}
