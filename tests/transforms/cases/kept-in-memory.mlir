// passes: promote
func.func private @peek(memref<i32>)

func.func @memrefs(%a: i32, %n: index) {
  %c2 = arith.constant 2 : index
  %called = memref.alloca() : memref<i32>
  call @peek(%called) : (memref<i32>) -> ()
  %sent = memref.alloca() : memref<i32>
  %world = spmd.commWorld()
  spmd.bcast(%world, %sent, %sent, %a)
  %unknown = memref.alloca() : memref<i32>
  "other.use"(%unknown) : (memref<i32>) -> ()
  %indexed = memref.alloca() : memref<2xi32>
  memref.store %a, %indexed[%n] : memref<2xi32>
  %overrun = memref.alloca() : memref<2xi32>
  memref.store %a, %overrun[%c2] : memref<2xi32>
  %in_parallel = memref.alloca() : memref<i32>
  scf.parallel (%i) = (%n) to (%n) step (%c2) {
    memref.store %a, %in_parallel[] : memref<i32>
    %own = memref.alloca() : memref<i32>
    memref.store %a, %own[] : memref<i32>
    scf.reduce
  }
  %in_unknown = memref.alloca() : memref<i32>
  "other.region"() ({
    memref.store %a, %in_unknown[] : memref<i32>
    "other.end"() : () -> ()
  }) : () -> ()
  return
}

llvm.func @pointers(%a: i32, %b: i64, %out: !llvm.ptr) {
  %one = arith.constant 1 : i32
  %punned = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %punned : i32, !llvm.ptr
  %real = llvm.load %punned : !llvm.ptr -> f32
  %overlapping = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %half = llvm.getelementptr %overlapping[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %b, %overlapping : i64, !llvm.ptr
  llvm.store %a, %half : i32, !llvm.ptr
  %stored = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %stored, %out : !llvm.ptr, !llvm.ptr
  %volatile = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store volatile %a, %volatile : i32, !llvm.ptr
  %sized_later = llvm.alloca %a x i32 : (i32) -> !llvm.ptr
  llvm.store %a, %sized_later : i32, !llvm.ptr
  llvm.return
}
