// Every operation of the spmd dialect.
func.func @every(%comm: !spmd.comm, %send: memref<4xi64>, %recv: memref<?xi64>, %buffer: !llvm.ptr,
                 %int: i32, %long: i64, %flag: i1, %type: !spmd.datatype, %add: !spmd.reduceOp,
                 %request: !spmd.req, %status: !spmd.status, %group: !spmd.group,
                 %requests: memref<4x!spmd.req>, %statuses: memref<4x!spmd.status>,
                 %ints: memref<4xi32>, %offsets: memref<4xi64>, %types: memref<4x!spmd.datatype>,
                 %function: !llvm.ptr, %remote: memref<?xi64, strided<[2]>, #spmd.pgas>,
                 %grid: memref<2x3xf64, #spmd.pgas>, %one: memref<f64, #spmd.pgas>, %i: index) {
  spmd.init()
  spmd.finalize()
  spmd.abort(%comm, %int)
  spmd.unreachable()
  spmd.commWorld()
  spmd.commSelf()
  spmd.commNull()
  spmd.commIsNull(%comm)
  spmd.getRankInComm(%comm)
  spmd.getSizeOfComm(%comm)
  spmd.getDeviceInComm(%comm)
  spmd.commSplit(%comm, %int, %int)
  spmd.commSplitStrided(%comm, %int, %int, %int)
  spmd.commDup(%comm) {variant = "MPI_File_open"}
  spmd.commDestroy(%comm)
  %malloc = spmd.malloc(%comm, %long) : memref<?xi64, #spmd.pgas>
  %realloc = spmd.realloc(%comm, %buffer, %long)
  spmd.free(%comm, %buffer)
  spmd.constDatatype() {typeAttr = f64}
  spmd.constReduceOp() {stringAttr = "MAXLOC"}
  spmd.castStream(%buffer)
  spmd.barrier(%comm)
  spmd.bcast(%comm, %send, %recv, %long, %type, %int)
  spmd.reduce(%comm, %send, %recv, %long, %type, %add, %int)
  spmd.allreduce(%comm, %send, %recv, %long, %type, %add)
  spmd.scan(%comm, %send, %recv, %long, %type, %add)
  spmd.exscan(%comm, %send, %recv, %long, %type, %add)
  spmd.reduceScatter(%comm, %send, %recv, %long, %type, %add)
  spmd.scatter(%comm, %send, %long, %type, %recv, %long, %type, %int)
  spmd.gather(%comm, %send, %long, %type, %recv, %long, %type, %int)
  spmd.allgather(%comm, %send, %long, %type, %recv, %long, %type)
  spmd.alltoall(%comm, %send, %long, %type, %recv, %long, %type)
  spmd.send(%comm, %send, %long, %type, %int, %int) {isBlocking = false, isPersistent = true, isSynchronous = true}
  spmd.recv(%comm, %recv, %long, %type, %int, %int)
  spmd.sendrecv(%comm, %send, %long, %type, %int, %int, %recv, %long, %type, %int, %int)
  spmd.wait(%request)
  spmd.waitStatus(%request)
  spmd.waitAll(%int, %requests, %statuses)
  spmd.testAll(%int, %requests, %statuses)
  spmd.waitAny(%int, %requests)
  spmd.testAny(%int, %requests)
  spmd.waitSome(%int, %requests, %ints, %statuses)
  spmd.testSome(%int, %requests, %ints, %statuses)
  spmd.reqNull()
  spmd.reqIsNull(%request)
  spmd.getStatusSource(%status)
  spmd.getStatusTag(%status)
  spmd.getStatusCount(%status, %type)
  spmd.wtime()
  spmd.gatherv(%comm, %send, %long, %type, %recv, %ints, %ints, %type, %int)
  spmd.scatterv(%comm, %send, %ints, %ints, %type, %recv, %long, %type, %int)
  spmd.allgatherv(%comm, %send, %long, %type, %recv, %ints, %ints, %type)
  spmd.alltoallv(%comm, %send, %ints, %ints, %type, %recv, %ints, %ints, %type)
  spmd.alltoallw(%comm, %send, %ints, %ints, %types, %recv, %ints, %ints, %types)
  spmd.reduceScatterv(%comm, %send, %recv, %ints, %type, %add)
  spmd.probe(%comm, %int, %int)
  spmd.testProbe(%comm, %int, %int)
  spmd.start(%request)
  spmd.cancel(%request)
  spmd.reqFree(%request)
  spmd.reqIsPersistent(%request)
  spmd.getStatusCancelled(%status)
  spmd.commSplitShared(%comm, %flag, %int)
  spmd.commCreate(%comm, %group)
  spmd.commCreateGroup(%comm, %group, %int)
  spmd.commJoin(%buffer, %int, %int)
  spmd.commSubset(%comm, %int, %int, %int)
  spmd.commCompare(%comm, %comm)
  spmd.commGroup(%comm)
  spmd.groupSelect(%group, %int, %ints) {hasRanges = true, isExcluding = true}
  spmd.groupCombine(%group, %group) {stringAttr = "UNION"}
  spmd.getRankInGroup(%group)
  spmd.getSizeOfGroup(%group)
  spmd.groupTranslate(%group, %int, %group)
  spmd.groupCompare(%group, %group)
  spmd.groupFree(%group)
  spmd.cartCreate(%comm, %int, %ints, %ints)
  spmd.cartSub(%comm, %ints)
  spmd.cartDimensions(%comm)
  spmd.cartGet(%comm, %int, %ints, %ints, %ints)
  spmd.cartRank(%comm, %ints)
  spmd.cartCoords(%comm, %int, %int, %ints)
  spmd.cartShift(%comm, %int, %int)
  spmd.dimsCreate(%int, %int, %ints)
  spmd.typeVector(%long, %long, %long, %type)
  spmd.typeStruct(%int, %ints, %offsets, %types)
  spmd.typeSubarray(%int, %ints, %ints, %ints, %flag, %type)
  spmd.typeResized(%type, %long, %long)
  spmd.typeCommit(%type)
  spmd.typeFree(%type)
  spmd.typeSize(%type)
  spmd.typeExtent(%type)
  spmd.pack(%send, %long, %type, %buffer)
  spmd.unpack(%buffer, %recv, %long, %type)
  spmd.reduceOpCreate(%function, %flag)
  spmd.reduceOpFree(%add)
  spmd.reduceLocal(%send, %recv, %long, %type, %add)
  %toCode = spmd.toCode(%comm) : i32
  %fromCode = spmd.fromCode(%int) : !spmd.group
  spmd.require(%flag) {stringAttr = "a negative count"}
  spmd.assumeSame(%comm, %buffer, %long)
  spmd.put(%remote, %send, %int)
  spmd.get(%recv, %remote, %int)
  spmd.get(%recv, %remote, %int) {isDeferred = true}
  spmd.complete(%remote)
  %atomic = spmd.atomic(%remote, %int, %long) {stringAttr = "ADD"}
  spmd.waitUntil(%remote, %long) {stringAttr = "GE"}
  spmd.testUntil(%remote, %long) {stringAttr = "ULT"}
  spmd.fence(%comm)
  spmd.quiet(%comm)
  %old = spmd.compareSwap(%remote, %int, %long, %long)
  %code = spmd.toCode(%request) : !llvm.ptr
  %x = spmd.load %grid[%i, %i] on %int : memref<2x3xf64, #spmd.pgas>
  spmd.store %x, %one[] on %int {note, usedModel = 1 : i32} : memref<f64, #spmd.pgas>
  spmd.store %old, %remote[%i] on %int : memref<?xi64, strided<[2]>, #spmd.pgas>
  return
}
