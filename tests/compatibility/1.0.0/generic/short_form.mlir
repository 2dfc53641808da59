"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %zero = "arith.constant"() <{value = 0 : i32}> : () -> i32
    %first = "arith.constant"() <{value = 0 : index}> : () -> index
    %bytes = "arith.constant"() <{value = 64 : i64}> : () -> i64
    %error = "spmd.init"() <{usedModel = 0 : i32}> : () -> !spmd.error
    %world = "spmd.commWorld"() <{usedModel = 0 : i32}> : () -> !spmd.comm
    %rank, %0 = "spmd.getRankInComm"(%world) <{usedModel = 0 : i32}> : (!spmd.comm) -> (i32, !spmd.error)
    %size:2 = "spmd.getSizeOfComm"(%world) <{usedModel = 0 : i32}> : (!spmd.comm) -> (i32, !spmd.error)
    %small, %1 = "spmd.malloc"(%world, %bytes) <{usedModel = 0 : i32}> : (!spmd.comm, i64) -> (memref<?xf64>, !spmd.error)
    %large, %failed = "spmd.realloc"(%world, %small, %bytes) <{usedModel = 0 : i32}> : (!spmd.comm, memref<?xf64>, i64) -> (memref<?xf64>, !spmd.error)
    %type = "spmd.constDatatype"() <{typeAttr = f64, usedModel = 0 : i32}> : () -> !spmd.datatype
    %2 = "spmd.bcast"(%world, %large, %large, %bytes, %type, %zero) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<?xf64>, memref<?xf64>, i64, !spmd.datatype, i32) -> !spmd.error
    %3 = "spmd.bcast"(%world, %large, %large, %size#0) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<?xf64>, memref<?xf64>, i32) -> !spmd.error
    %request, %4 = "spmd.barrier"(%world) <{isBlocking = false, usedModel = 0 : i32}> : (!spmd.comm) -> (!spmd.req, !spmd.error)
    %done = "spmd.wait"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> !spmd.error
    %pointer = "polygeist.memref2pointer"(%large) : (memref<?xf64>) -> !llvm.ptr
    %again = "polygeist.pointer2memref"(%pointer) : (!llvm.ptr) -> memref<?x2xi8>
    %row = "polygeist.subindex"(%again, %first) : (memref<?x2xi8>, index) -> memref<2xi8>
    "printf.print_format"(%rank, %row) <{format_str = "{}\09{}\0A"}> {demo.a} : (i32, memref<2xi8>) -> ()
    "printf.print_format"() <{format_str = "done\0A"}> : () -> ()
    %5 = "spmd.finalize"() <{usedModel = 0 : i32}> : () -> !spmd.error
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
