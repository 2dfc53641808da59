// A program that uses nothing composed carries none of it.
// target: mpi
// target: shmem
// lacks: spmd_library
// lacks: spmd_wrapper
// lacks: SPMD_TYPED
// lacks: spmd_codes
func.func @sum(%comm: !spmd.comm, %data: !llvm.ptr, %count: i64, %type: !spmd.datatype,
               %operator: !spmd.reduceOp) {
  %req = spmd.allreduce(%comm, %data, %data, %count, %type, %operator) {isBlocking = false}
  spmd.wait(%req)
  spmd.commDestroy(%comm)
  return
}

// -----
// Annotations, and the ordering of remote accesses that do not exist, leave nothing behind.
// lacks: spmd_mpi_barrier
func.func @annotated(%comm: !spmd.comm, %data: !llvm.ptr, %bytes: i64) {
  spmd.barrier(%comm) {variant = "solve", spmd.is_annotation}
  spmd.assumeSame(%comm, %data, %bytes)
  spmd.quiet(%comm)
  return
}

// -----
func.func private @MPI_Keyval_free(!llvm.ptr) -> i32
func.func private @MPI_Get_version(i32) -> i32
func.func @unconverted(%comm: !spmd.comm, %data: !llvm.ptr, %number: i32) {
  // refused: 'MPI_File_sync' can be verified, but not yet compiled
  spmd.barrier(%comm) {variant = "MPI_File_sync", spmd.source_name = "MPI_File_sync"}
  // refused: this call of 'MPI_Keyval_free' cannot be compiled
  %a = func.call @MPI_Keyval_free(%data) : (!llvm.ptr) -> i32
  // refused: this call of 'MPI_Get_version' cannot be compiled
  %b = func.call @MPI_Get_version(%number) : (i32) -> i32
  return
}

// -----
// target: nccl
func.func @any_source(%comm: !spmd.comm, %tag: i32) {
  %any = arith.constant -1 : i32
  // refused: use --target=mpi
  spmd.probe(%comm, %any, %tag)
  return
}

// -----
func.func @operators(%comm: !spmd.comm, %data: !llvm.ptr, %count: i64) {
  %int = spmd.constDatatype() {typeAttr = i32}
  %complex = spmd.constDatatype() {typeAttr = !llvm.array<2 x f64>}
  %where = spmd.constReduceOp() {stringAttr = "MINLOC"}
  %least = spmd.constReduceOp() {stringAttr = "MIN"}
  // refused: the operator MINLOC needs pairs
  spmd.allreduce(%comm, %data, %data, %count, %int, %where)
  // refused: the operator MIN needs real numbers
  spmd.reduceLocal(%data, %data, %count, %complex, %least)
  return
}

// -----
// stops: the arguments of MPI_Send are invalid: the "mode" is 100%s wrong
func.func @main() {
  %no = arith.constant false
  spmd.require(%no) {stringAttr = "the \22mode\22 is 100%s wrong", spmd.source_name = "MPI_Send"}
  return
}

// -----
// A model with NCCL's rules needs no init.
// target: mpi
// target: shmem
// processes: 2
// prints: 0 of 2
// prints: 1 of 2
module attributes {spmd.models = ["nccl"]} {
  func.func @main() {
    %world = spmd.commWorld()
    spmd.barrier(%world)
    %rank = spmd.getRankInComm(%world)
    %size = spmd.getSizeOfComm(%world)
    printf.print_format "{} of {}\n", %rank : i32, %size : i32
    return
  }
}

// -----
// In place as NCCL has it.
// processes: 2
// prints: 0 has 10
// prints: 1 has 14
memref.global "private" @values : memref<2xi32> = dense<[5, 7]>
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %index = arith.index_cast %rank : i32 to index
  %all = memref.get_global @values : memref<2xi32>
  %own = memref.subview %all[%index] [1] [1] : memref<2xi32> to memref<1xi32, strided<[1], offset: ?>>
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  spmd.reduceScatter(%world, %all, %own, %add)
  %sum = memref.load %all[%index] : memref<2xi32>
  printf.print_format "{} has {}\n", %rank : i32, %sum : i32
  spmd.finalize()
  return
}

// -----
// processes: 3
// stops: only all processes, or one, can join
func.func @main() {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %id = memref.alloca() : memref<128xi8>
  spmd.init()
  %part = spmd.commJoin(%id, %two, %zero)
  spmd.finalize()
  return
}

// -----
// processes: 3
// stops: the first use of a subset of a communicator must be a blocking collective
func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  spmd.init()
  %world = spmd.commWorld()
  %part = spmd.commSubset(%world, %one, %one, %two)
  %is_outside = spmd.commIsNull(%part)
  scf.if %is_outside {
  } else {
    %req = spmd.barrier(%part) {isBlocking = false}
    spmd.wait(%req)
  }
  spmd.finalize()
  return
}

// -----
// An odd address would make a member function a virtual one.
// has: __attribute__((aligned(2)))
func.func @_ZN4Grid4sizeEv() {
  return
}

// -----
// has: SPMD_LOAD(struct record0, record)
llvm.func @take(!llvm.ptr {llvm.byval = !llvm.struct<(i64, i64, i64)>})
llvm.func @give(%record: !llvm.ptr) {
  llvm.call @take(%record) : (!llvm.ptr) -> ()
  llvm.return
}
