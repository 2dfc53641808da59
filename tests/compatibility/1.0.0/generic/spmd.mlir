"builtin.module"() ({
  "func.func"() <{function_type = (!spmd.comm, memref<4xi64>, memref<?xi64>, !llvm.ptr, i32, i64, i1, !spmd.datatype, !spmd.reduceOp, !spmd.req, !spmd.status, !spmd.group, memref<4x!spmd.req>, memref<4x!spmd.status>, memref<4xi32>, memref<4xi64>, memref<4x!spmd.datatype>, !llvm.ptr, memref<?xi64, strided<[2]>, #spmd.pgas>, memref<2x3xf64, #spmd.pgas>, memref<f64, #spmd.pgas>, index) -> (), sym_name = "every"}> ({
  ^bb0(%comm: !spmd.comm, %send: memref<4xi64>, %recv: memref<?xi64>, %buffer: !llvm.ptr, %int: i32, %long: i64, %flag: i1, %type: !spmd.datatype, %add: !spmd.reduceOp, %request: !spmd.req, %status: !spmd.status, %group: !spmd.group, %requests: memref<4x!spmd.req>, %statuses: memref<4x!spmd.status>, %ints: memref<4xi32>, %offsets: memref<4xi64>, %types: memref<4x!spmd.datatype>, %function: !llvm.ptr, %remote: memref<?xi64, strided<[2]>, #spmd.pgas>, %grid: memref<2x3xf64, #spmd.pgas>, %one: memref<f64, #spmd.pgas>, %i: index):
    %0 = "spmd.init"() <{usedModel = 0 : i32}> : () -> !spmd.error
    %1 = "spmd.finalize"() <{usedModel = 0 : i32}> : () -> !spmd.error
    %2 = "spmd.abort"(%comm, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i32) -> !spmd.error
    "spmd.unreachable"() <{usedModel = 0 : i32}> : () -> ()
    %3 = "spmd.commWorld"() <{usedModel = 0 : i32}> : () -> !spmd.comm
    %4 = "spmd.commSelf"() <{usedModel = 0 : i32}> : () -> !spmd.comm
    %5 = "spmd.commNull"() <{usedModel = 0 : i32}> : () -> !spmd.comm
    %6 = "spmd.commIsNull"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> i1
    %7:2 = "spmd.getRankInComm"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> (i32, !spmd.error)
    %8:2 = "spmd.getSizeOfComm"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> (i32, !spmd.error)
    %9:2 = "spmd.getDeviceInComm"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> (i32, !spmd.error)
    %10:2 = "spmd.commSplit"(%comm, %int, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i32, i32) -> (!spmd.comm, !spmd.error)
    %11:2 = "spmd.commSplitStrided"(%comm, %int, %int, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i32, i32, i32) -> (!spmd.comm, !spmd.error)
    %12:2 = "spmd.commDup"(%comm) <{usedModel = 0 : i32, variant = "MPI_File_open"}> : (!spmd.comm) -> (!spmd.comm, !spmd.error)
    %13 = "spmd.commDestroy"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> !spmd.error
    %malloc, %14 = "spmd.malloc"(%comm, %long) <{usedModel = 0 : i32}> : (!spmd.comm, i64) -> (memref<?xi64, #spmd.pgas>, !spmd.error)
    %realloc, %15 = "spmd.realloc"(%comm, %buffer, %long) <{usedModel = 0 : i32}> : (!spmd.comm, !llvm.ptr, i64) -> (!llvm.ptr, !spmd.error)
    %16 = "spmd.free"(%comm, %buffer) <{usedModel = 0 : i32}> : (!spmd.comm, !llvm.ptr) -> !spmd.error
    %17 = "spmd.constDatatype"() <{typeAttr = f64, usedModel = 0 : i32}> : () -> !spmd.datatype
    %18 = "spmd.constReduceOp"() <{stringAttr = "MAXLOC", usedModel = 0 : i32}> : () -> !spmd.reduceOp
    %19 = "spmd.castStream"(%buffer) <{usedModel = 0 : i32}> : (!llvm.ptr) -> !spmd.stream
    %20 = "spmd.barrier"(%comm) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm) -> !spmd.error
    %21 = "spmd.bcast"(%comm, %send, %recv, %long, %type, %int) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<?xi64>, i64, !spmd.datatype, i32) -> !spmd.error
    %22 = "spmd.reduce"(%comm, %send, %recv, %long, %type, %add, %int) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<?xi64>, i64, !spmd.datatype, !spmd.reduceOp, i32) -> !spmd.error
    %23 = "spmd.allreduce"(%comm, %send, %recv, %long, %type, %add) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<?xi64>, i64, !spmd.datatype, !spmd.reduceOp) -> !spmd.error
    %24 = "spmd.scan"(%comm, %send, %recv, %long, %type, %add) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<?xi64>, i64, !spmd.datatype, !spmd.reduceOp) -> !spmd.error
    %25 = "spmd.exscan"(%comm, %send, %recv, %long, %type, %add) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<?xi64>, i64, !spmd.datatype, !spmd.reduceOp) -> !spmd.error
    %26 = "spmd.reduceScatter"(%comm, %send, %recv, %long, %type, %add) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<?xi64>, i64, !spmd.datatype, !spmd.reduceOp) -> !spmd.error
    %27 = "spmd.scatter"(%comm, %send, %long, %type, %recv, %long, %type, %int) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, memref<?xi64>, i64, !spmd.datatype, i32) -> !spmd.error
    %28 = "spmd.gather"(%comm, %send, %long, %type, %recv, %long, %type, %int) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, memref<?xi64>, i64, !spmd.datatype, i32) -> !spmd.error
    %29 = "spmd.allgather"(%comm, %send, %long, %type, %recv, %long, %type) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, memref<?xi64>, i64, !spmd.datatype) -> !spmd.error
    %30 = "spmd.alltoall"(%comm, %send, %long, %type, %recv, %long, %type) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, memref<?xi64>, i64, !spmd.datatype) -> !spmd.error
    %31:2 = "spmd.send"(%comm, %send, %long, %type, %int, %int) <{isBlocking = false, isBuffered = false, isPersistent = true, isSynchronous = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, i32, i32) -> (!spmd.req, !spmd.error)
    %32 = "spmd.recv"(%comm, %recv, %long, %type, %int, %int) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<?xi64>, i64, !spmd.datatype, i32, i32) -> !spmd.error
    %33:2 = "spmd.sendrecv"(%comm, %send, %long, %type, %int, %int, %recv, %long, %type, %int, %int) <{usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, i32, i32, memref<?xi64>, i64, !spmd.datatype, i32, i32) -> (!spmd.status, !spmd.error)
    %34 = "spmd.wait"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> !spmd.error
    %35:2 = "spmd.waitStatus"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> (!spmd.status, !spmd.error)
    %36 = "spmd.waitAll"(%int, %requests, %statuses) <{usedModel = 0 : i32}> : (i32, memref<4x!spmd.req>, memref<4x!spmd.status>) -> !spmd.error
    %37:2 = "spmd.testAll"(%int, %requests, %statuses) <{usedModel = 0 : i32}> : (i32, memref<4x!spmd.req>, memref<4x!spmd.status>) -> (i1, !spmd.error)
    %38:3 = "spmd.waitAny"(%int, %requests) <{usedModel = 0 : i32}> : (i32, memref<4x!spmd.req>) -> (i32, !spmd.status, !spmd.error)
    %39:4 = "spmd.testAny"(%int, %requests) <{usedModel = 0 : i32}> : (i32, memref<4x!spmd.req>) -> (i32, i1, !spmd.status, !spmd.error)
    %40:2 = "spmd.waitSome"(%int, %requests, %ints, %statuses) <{usedModel = 0 : i32}> : (i32, memref<4x!spmd.req>, memref<4xi32>, memref<4x!spmd.status>) -> (i32, !spmd.error)
    %41:2 = "spmd.testSome"(%int, %requests, %ints, %statuses) <{usedModel = 0 : i32}> : (i32, memref<4x!spmd.req>, memref<4xi32>, memref<4x!spmd.status>) -> (i32, !spmd.error)
    %42 = "spmd.reqNull"() <{usedModel = 0 : i32}> : () -> !spmd.req
    %43 = "spmd.reqIsNull"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> i1
    %44 = "spmd.getStatusSource"(%status) <{usedModel = 0 : i32}> : (!spmd.status) -> i32
    %45 = "spmd.getStatusTag"(%status) <{usedModel = 0 : i32}> : (!spmd.status) -> i32
    %46 = "spmd.getStatusCount"(%status, %type) <{usedModel = 0 : i32}> : (!spmd.status, !spmd.datatype) -> i64
    %47 = "spmd.wtime"() <{usedModel = 0 : i32}> : () -> f64
    %48 = "spmd.gatherv"(%comm, %send, %long, %type, %recv, %ints, %ints, %type, %int) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, memref<?xi64>, memref<4xi32>, memref<4xi32>, !spmd.datatype, i32) -> !spmd.error
    %49 = "spmd.scatterv"(%comm, %send, %ints, %ints, %type, %recv, %long, %type, %int) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<4xi32>, memref<4xi32>, !spmd.datatype, memref<?xi64>, i64, !spmd.datatype, i32) -> !spmd.error
    %50 = "spmd.allgatherv"(%comm, %send, %long, %type, %recv, %ints, %ints, %type) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, i64, !spmd.datatype, memref<?xi64>, memref<4xi32>, memref<4xi32>, !spmd.datatype) -> !spmd.error
    %51 = "spmd.alltoallv"(%comm, %send, %ints, %ints, %type, %recv, %ints, %ints, %type) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<4xi32>, memref<4xi32>, !spmd.datatype, memref<?xi64>, memref<4xi32>, memref<4xi32>, !spmd.datatype) -> !spmd.error
    %52 = "spmd.alltoallw"(%comm, %send, %ints, %ints, %types, %recv, %ints, %ints, %types) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<4xi32>, memref<4xi32>, memref<4x!spmd.datatype>, memref<?xi64>, memref<4xi32>, memref<4xi32>, memref<4x!spmd.datatype>) -> !spmd.error
    %53 = "spmd.reduceScatterv"(%comm, %send, %recv, %ints, %type, %add) <{isBlocking = true, usedModel = 0 : i32}> : (!spmd.comm, memref<4xi64>, memref<?xi64>, memref<4xi32>, !spmd.datatype, !spmd.reduceOp) -> !spmd.error
    %54:2 = "spmd.probe"(%comm, %int, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i32, i32) -> (!spmd.status, !spmd.error)
    %55:3 = "spmd.testProbe"(%comm, %int, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i32, i32) -> (i1, !spmd.status, !spmd.error)
    %56 = "spmd.start"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> !spmd.error
    %57 = "spmd.cancel"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> !spmd.error
    %58 = "spmd.reqFree"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> !spmd.error
    %59 = "spmd.reqIsPersistent"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> i1
    %60 = "spmd.getStatusCancelled"(%status) <{usedModel = 0 : i32}> : (!spmd.status) -> i1
    %61:2 = "spmd.commSplitShared"(%comm, %flag, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i1, i32) -> (!spmd.comm, !spmd.error)
    %62:2 = "spmd.commCreate"(%comm, %group) <{usedModel = 0 : i32}> : (!spmd.comm, !spmd.group) -> (!spmd.comm, !spmd.error)
    %63:2 = "spmd.commCreateGroup"(%comm, %group, %int) <{usedModel = 0 : i32}> : (!spmd.comm, !spmd.group, i32) -> (!spmd.comm, !spmd.error)
    %64:2 = "spmd.commJoin"(%buffer, %int, %int) <{usedModel = 0 : i32}> : (!llvm.ptr, i32, i32) -> (!spmd.comm, !spmd.error)
    %65:2 = "spmd.commSubset"(%comm, %int, %int, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i32, i32, i32) -> (!spmd.comm, !spmd.error)
    %66:2 = "spmd.commCompare"(%comm, %comm) <{usedModel = 0 : i32}> : (!spmd.comm, !spmd.comm) -> (i32, !spmd.error)
    %67:2 = "spmd.commGroup"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> (!spmd.group, !spmd.error)
    %68:2 = "spmd.groupSelect"(%group, %int, %ints) <{hasRanges = true, isExcluding = true, usedModel = 0 : i32}> : (!spmd.group, i32, memref<4xi32>) -> (!spmd.group, !spmd.error)
    %69:2 = "spmd.groupCombine"(%group, %group) <{stringAttr = "UNION", usedModel = 0 : i32}> : (!spmd.group, !spmd.group) -> (!spmd.group, !spmd.error)
    %70:2 = "spmd.getRankInGroup"(%group) <{usedModel = 0 : i32}> : (!spmd.group) -> (i32, !spmd.error)
    %71:2 = "spmd.getSizeOfGroup"(%group) <{usedModel = 0 : i32}> : (!spmd.group) -> (i32, !spmd.error)
    %72:2 = "spmd.groupTranslate"(%group, %int, %group) <{usedModel = 0 : i32}> : (!spmd.group, i32, !spmd.group) -> (i32, !spmd.error)
    %73:2 = "spmd.groupCompare"(%group, %group) <{usedModel = 0 : i32}> : (!spmd.group, !spmd.group) -> (i32, !spmd.error)
    %74 = "spmd.groupFree"(%group) <{usedModel = 0 : i32}> : (!spmd.group) -> !spmd.error
    %75:2 = "spmd.cartCreate"(%comm, %int, %ints, %ints) <{usedModel = 0 : i32}> : (!spmd.comm, i32, memref<4xi32>, memref<4xi32>) -> (!spmd.comm, !spmd.error)
    %76:2 = "spmd.cartSub"(%comm, %ints) <{usedModel = 0 : i32}> : (!spmd.comm, memref<4xi32>) -> (!spmd.comm, !spmd.error)
    %77:2 = "spmd.cartDimensions"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> (i32, !spmd.error)
    %78 = "spmd.cartGet"(%comm, %int, %ints, %ints, %ints) <{usedModel = 0 : i32}> : (!spmd.comm, i32, memref<4xi32>, memref<4xi32>, memref<4xi32>) -> !spmd.error
    %79:2 = "spmd.cartRank"(%comm, %ints) <{usedModel = 0 : i32}> : (!spmd.comm, memref<4xi32>) -> (i32, !spmd.error)
    %80 = "spmd.cartCoords"(%comm, %int, %int, %ints) <{usedModel = 0 : i32}> : (!spmd.comm, i32, i32, memref<4xi32>) -> !spmd.error
    %81:3 = "spmd.cartShift"(%comm, %int, %int) <{usedModel = 0 : i32}> : (!spmd.comm, i32, i32) -> (i32, i32, !spmd.error)
    %82 = "spmd.dimsCreate"(%int, %int, %ints) <{usedModel = 0 : i32}> : (i32, i32, memref<4xi32>) -> !spmd.error
    %83:2 = "spmd.typeVector"(%long, %long, %long, %type) <{usedModel = 0 : i32}> : (i64, i64, i64, !spmd.datatype) -> (!spmd.datatype, !spmd.error)
    %84:2 = "spmd.typeStruct"(%int, %ints, %offsets, %types) <{usedModel = 0 : i32}> : (i32, memref<4xi32>, memref<4xi64>, memref<4x!spmd.datatype>) -> (!spmd.datatype, !spmd.error)
    %85:2 = "spmd.typeSubarray"(%int, %ints, %ints, %ints, %flag, %type) <{usedModel = 0 : i32}> : (i32, memref<4xi32>, memref<4xi32>, memref<4xi32>, i1, !spmd.datatype) -> (!spmd.datatype, !spmd.error)
    %86:2 = "spmd.typeResized"(%type, %long, %long) <{usedModel = 0 : i32}> : (!spmd.datatype, i64, i64) -> (!spmd.datatype, !spmd.error)
    %87 = "spmd.typeCommit"(%type) <{usedModel = 0 : i32}> : (!spmd.datatype) -> !spmd.error
    %88 = "spmd.typeFree"(%type) <{usedModel = 0 : i32}> : (!spmd.datatype) -> !spmd.error
    %89:2 = "spmd.typeSize"(%type) <{usedModel = 0 : i32}> : (!spmd.datatype) -> (i64, !spmd.error)
    %90:3 = "spmd.typeExtent"(%type) <{usedModel = 0 : i32}> : (!spmd.datatype) -> (i64, i64, !spmd.error)
    %91 = "spmd.pack"(%send, %long, %type, %buffer) <{usedModel = 0 : i32}> : (memref<4xi64>, i64, !spmd.datatype, !llvm.ptr) -> !spmd.error
    %92 = "spmd.unpack"(%buffer, %recv, %long, %type) <{usedModel = 0 : i32}> : (!llvm.ptr, memref<?xi64>, i64, !spmd.datatype) -> !spmd.error
    %93:2 = "spmd.reduceOpCreate"(%function, %flag) <{usedModel = 0 : i32}> : (!llvm.ptr, i1) -> (!spmd.reduceOp, !spmd.error)
    %94 = "spmd.reduceOpFree"(%add) <{usedModel = 0 : i32}> : (!spmd.reduceOp) -> !spmd.error
    %95 = "spmd.reduceLocal"(%send, %recv, %long, %type, %add) <{usedModel = 0 : i32}> : (memref<4xi64>, memref<?xi64>, i64, !spmd.datatype, !spmd.reduceOp) -> !spmd.error
    %toCode = "spmd.toCode"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> i32
    %fromCode = "spmd.fromCode"(%int) <{usedModel = 0 : i32}> : (i32) -> !spmd.group
    "spmd.require"(%flag) <{stringAttr = "a negative count", usedModel = 0 : i32}> : (i1) -> ()
    "spmd.assumeSame"(%comm, %buffer, %long) <{usedModel = 0 : i32}> : (!spmd.comm, !llvm.ptr, i64) -> ()
    %96 = "spmd.put"(%remote, %send, %int) <{usedModel = 0 : i32}> : (memref<?xi64, strided<[2]>, #spmd.pgas>, memref<4xi64>, i32) -> !spmd.error
    %97 = "spmd.get"(%recv, %remote, %int) <{usedModel = 0 : i32}> : (memref<?xi64>, memref<?xi64, strided<[2]>, #spmd.pgas>, i32) -> !spmd.error
    %98 = "spmd.get"(%recv, %remote, %int) <{isDeferred = true, usedModel = 0 : i32}> : (memref<?xi64>, memref<?xi64, strided<[2]>, #spmd.pgas>, i32) -> !spmd.error
    %99 = "spmd.complete"(%remote) <{usedModel = 0 : i32}> : (memref<?xi64, strided<[2]>, #spmd.pgas>) -> !spmd.error
    %atomic, %100 = "spmd.atomic"(%remote, %int, %long) <{stringAttr = "ADD", usedModel = 0 : i32}> : (memref<?xi64, strided<[2]>, #spmd.pgas>, i32, i64) -> (i64, !spmd.error)
    %101 = "spmd.waitUntil"(%remote, %long) <{stringAttr = "GE", usedModel = 0 : i32}> : (memref<?xi64, strided<[2]>, #spmd.pgas>, i64) -> !spmd.error
    %102:2 = "spmd.testUntil"(%remote, %long) <{stringAttr = "ULT", usedModel = 0 : i32}> : (memref<?xi64, strided<[2]>, #spmd.pgas>, i64) -> (i1, !spmd.error)
    %103 = "spmd.fence"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> !spmd.error
    %104 = "spmd.quiet"(%comm) <{usedModel = 0 : i32}> : (!spmd.comm) -> !spmd.error
    %old, %105 = "spmd.compareSwap"(%remote, %int, %long, %long) <{usedModel = 0 : i32}> : (memref<?xi64, strided<[2]>, #spmd.pgas>, i32, i64, i64) -> (i64, !spmd.error)
    %code = "spmd.toCode"(%request) <{usedModel = 0 : i32}> : (!spmd.req) -> !llvm.ptr
    %x = "spmd.load"(%grid, %i, %i, %int) <{usedModel = 0 : i32}> : (memref<2x3xf64, #spmd.pgas>, index, index, i32) -> f64
    "spmd.store"(%x, %one, %int) <{usedModel = 1 : i32}> {note} : (f64, memref<f64, #spmd.pgas>, i32) -> ()
    "spmd.store"(%old, %remote, %i, %int) <{usedModel = 0 : i32}> : (i64, memref<?xi64, strided<[2]>, #spmd.pgas>, index, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
