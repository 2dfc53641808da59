// What the fuzzers found, reduced. check_found.py says how to read the comments.
// opt --pass=normalise => 0 @shmem_fence.1
module attributes {spmd.shmem_abi = "openmpi"} {
  llvm.func @shmem_fence()
  llvm.func @fence() -> !llvm.ptr {
    %address = llvm.mlir.addressof @shmem_fence : !llvm.ptr
    llvm.return %address : !llvm.ptr
  }
}
// -----
// opt --pass=normalise => 2 cannot structure a switch on a signed or unsigned type
func.func @signed_switch(%x: si32) {
  cf.switch %x : si32, [default: ^end, -1: ^first, 7: ^second]
^first:
  cf.br ^end
^second:
  cf.br ^end
^end:
  return
}
// -----
// opt => 2 3:3: error: 'par.spawn' cannot stand in the initial value of a global
llvm.mlir.global internal @spawning() : i32 {
  par.spawn {
  }
  %one = arith.constant 1 : i32
  llvm.return %one : i32
}
// -----
// opt => 2 an LLVM type that holds a function type
llvm.func @callback((i32) -> i32)
// -----
// opt => 2 an LLVM type that holds a function type
!callback = (i32) -> i32
func.func private @callbacks(!llvm.array<2 x !callback>)
// -----
// opt --pass=normalise => 0 llvm.call @ncclGetUniqueId
// check => 1 it is in no function of the outer module
llvm.func @ncclGetUniqueId(!llvm.ptr) -> i32
module {
  llvm.func @ncclGetUniqueId(!llvm.ptr) -> i32
  llvm.func @inner(%id: !llvm.ptr) {
    %code = llvm.call @ncclGetUniqueId(%id) : (!llvm.ptr) -> i32
    llvm.return
  }
}
// -----
// check => 1 it is in no function of the outer module
llvm.func @shmem_init()
llvm.func @shmem_finalize()
llvm.func @main() {
  llvm.call @shmem_init() : () -> ()
  llvm.call @shmem_finalize() : () -> ()
  llvm.return
}
module {
  llvm.mlir.global internal @only_here(0 : i32) : i32
  llvm.func @shmem_barrier_all()
  llvm.func @inner() {
    %address = llvm.mlir.addressof @only_here : !llvm.ptr
    llvm.call @shmem_barrier_all() : () -> ()
    llvm.return
  }
}
// -----
// opt => 2 4:5: error: 'func.func' must stand directly in a module
scf.execute_region {
  "other.op"() ({
    func.func private @hidden()
  }) : () -> ()
  scf.yield
}
// -----
// check => 2 cannot structure control flow through 'other.return'
func.func @main() {
  "other.return"() : () -> ()
}
// -----
// check --np=1 => 0 simulated: no process count to its end
func.func private @first(%tile: index, %rank: i32) -> i32 {
  return %rank : i32
}
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : index
  %many = arith.constant 100000000000 : index
  spmd.init()
  %world = spmd.commWorld()
  %v = task.create(%world, %many, %one) owner @first(%zero) : !task.vector<i32>
  task.free(%v)
  spmd.finalize()
  return
}
// -----
// check --np=2 => 0 a run uses up its steps here
func.func @main() {
  %zero = arith.constant 0 : i32
  %true = arith.constant true
  spmd.init()
  %world = spmd.commWorld()
  %large = memref.alloc() : memref<1000000xi32>
  cf.br ^again
^again:
  spmd.send(%world, %large, %zero, %zero) {isBlocking = false}
  cf.cond_br %true, ^again, ^done
^done:
  spmd.finalize()
  return
}
// -----
// check --np=5 => 0 verified
// run -n 1 => 2 a string is longer than the limit of 268435456 characters
llvm.func @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE12_M_constructEmc(!llvm.ptr, i64, i8)
func.func @main() {
  %one = arith.constant 1 : i32
  %letter = arith.constant 120 : i8
  %length = arith.constant 2000000000 : i64
  spmd.init()
  %text = llvm.alloca %one x !llvm.array<4 x i64> : (i32) -> !llvm.ptr
  llvm.call @_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE12_M_constructEmc(%text, %length, %letter) : (!llvm.ptr, i64, i8) -> ()
  spmd.finalize()
  return
}
// -----
// opt => 2 3:12: error: 'mpi.comm_world' cannot stand in the initial value of a global
llvm.mlir.global internal @early() : i32 {
  %world = mpi.comm_world : !mpi.comm
  %one = arith.constant 1 : i32
  llvm.return %one : i32
}
// -----
// check --np=2 => 0 verified
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %many = arith.constant 100 : index
  %zero = arith.constant 0 : i64
  spmd.init()
  %unset = memref.alloc(%many) : memref<?xi64>
  scf.for %i = %first to %many step %one {
    %value = memref.load %unset[%i] : memref<?xi64>
    memref.store %value, %unset[%i] : memref<?xi64>
  }
  %last = scf.for %i = %first to %many step %one iter_args(%before = %zero) -> (i64) {
    %value = memref.load %unset[%i] : memref<?xi64>
    scf.yield %value : i64
  }
  spmd.finalize()
  return
}
