// The short form with each part that it may leave out, and the other dialects that MLIR lacks.
func.func @main() {
  %zero = arith.constant 0 : i32
  %first = arith.constant 0 : index
  %bytes = arith.constant 64 : i64
  %error = spmd.init() {usedModel = 0 : i32}
  %world = spmd.commWorld() : !spmd.comm
  %rank = spmd.getRankInComm(%world) : i32
  %size:2 = spmd.getSizeOfComm(%world) : (!spmd.comm) -> (i32, !spmd.error)
  %small = spmd.malloc(%world, %bytes) : memref<?xf64>
  %large, %failed = spmd.realloc(%world, %small, %bytes)
  %type = spmd.constDatatype() {typeAttr = f64}
  spmd.bcast(%world, %large, %large, %bytes, %type, %zero)
  spmd.bcast(%world, %large, %large, %size#0) {isBlocking = true}
  %request = spmd.barrier(%world) {isBlocking = false}
  %done = "spmd.wait"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> !spmd.error
  %pointer = "polygeist.memref2pointer"(%large) : (memref<?xf64>) -> !llvm.ptr
  %again = "polygeist.pointer2memref"(%pointer) : (!llvm.ptr) -> memref<?x2xi8>
  %row = "polygeist.subindex"(%again, %first) : (memref<?x2xi8>, index) -> memref<2xi8>
  printf.print_format "{}\t{}\n", %rank : i32, %row : memref<2xi8> {demo.a}
  printf.print_format "done\n"
  spmd.finalize()
  return
}
{-#
  external_resources: { tool: { note: "#-}" } }
#-}
