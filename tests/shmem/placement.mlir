// Buffers that all allocate alike are placed, also through calls, views and loops. They outlive
// finalize.
// target: shmem
// processes: 3
// has: spmd_shmem_new(5000,
// has: spmd_shmem_new(6000,
// lacks: spmd_new(5000,
// prints: 0: 18
// prints: 1: 18
// prints: 2: 18
func.func private @make() -> memref<6000xi32> {
  %made = memref.alloc() : memref<6000xi32>
  return %made : memref<6000xi32>
}
func.func private @drop(%buffer: memref<?xi32>) {
  memref.dealloc %buffer : memref<?xi32>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %length = arith.constant 5000 : index
  %two = arith.constant 2 : i32
  %count = arith.constant 5000 : i64
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  %int = spmd.constDatatype() {typeAttr = i32}
  %first = memref.alloc(%length) : memref<?xi32>
  %made = call @make() : () -> memref<6000xi32>
  %second = memref.cast %made : memref<6000xi32> to memref<?xi32>
  scf.for %i = %c0 to %length step %c1 {
    memref.store %two, %first[%i] : memref<?xi32>
  }
  %last:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%from = %first, %to = %second)
      -> (memref<?xi32>, memref<?xi32>) {
    spmd.allreduce(%world, %from, %to, %count, %int, %add)
    scf.yield %to, %from : memref<?xi32>, memref<?xi32>
  }
  spmd.finalize()
  %sum = memref.load %last#0[%c2] : memref<?xi32>
  printf.print_format "{}: {}\n", %rank : i32, %sum : i32
  call @drop(%last#0) : (memref<?xi32>) -> ()
  call @drop(%last#1) : (memref<?xi32>) -> ()
  return
}
// -----
// Each of these stays private, for the reason that its name gives.
// target: shmem
// lacks: spmd_shmem_new(
// lacks: spmd_shmem_delete
// lacks: spmd_shmem_pool
func.func private @keep(memref<5000xi32>)
func.func private @register(() -> memref<5000xi32>)
func.func private @returned_to_anyone() -> memref<5000xi32> {
  %root = arith.constant 0 : i32
  %world = spmd.commWorld()
  %made = memref.alloc() : memref<5000xi32>
  spmd.bcast(%world, %made, %made, %root)
  return %made : memref<5000xi32>
}
func.func @main() {
  %root = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %length = arith.index_cast %rank : i32 to index
  %is_root = arith.cmpi eq, %rank, %root : i32

  %never_sent = memref.alloc() : memref<5000xi32>
  memref.dealloc %never_sent : memref<5000xi32>
  %small = memref.alloc() : memref<2048xi32>
  spmd.bcast(%world, %small, %small, %root)
  %sized_by_rank = memref.alloc(%length) : memref<?xi32>
  spmd.send(%world, %sized_by_rank, %root, %root)
  scf.if %is_root {
    %made_by_one = memref.alloc() : memref<5000xi32>
    spmd.recv(%world, %made_by_one, %root, %root)
  }
  %given_away = memref.alloc() : memref<5000xi32>
  spmd.bcast(%world, %given_away, %given_away, %root)
  call @keep(%given_away) : (memref<5000xi32>) -> ()
  %stored = memref.alloc() : memref<5000xi32>
  %kept = memref.alloc() : memref<memref<5000xi32>>
  spmd.bcast(%world, %stored, %stored, %root)
  memref.store %stored, %kept[] : memref<memref<5000xi32>>
  %aligned = memref.alloc() {alignment = 4096} : memref<5000xi32>
  spmd.bcast(%world, %aligned, %aligned, %root)
  %maker = func.constant @returned_to_anyone : () -> memref<5000xi32>
  call @register(%maker) : (() -> memref<5000xi32>) -> ()
  spmd.finalize()
  return
}
// -----
// A placed allocation is no barrier: rank 0 comes to it only after rank 1 has left it. One from
// before init is private, and the same dealloc frees either.
// target: shmem
// processes: 2
// has: spmd_shmem_new(5000,
// has: spmd_shmem_new(7000,
// prints: got 7
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %early = memref.alloc() : memref<7000xi32>
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %is_first = arith.cmpi eq, %rank, %zero : i32
  scf.if %is_first {
    spmd.recv(%world, %early, %one, %zero)
    %value = memref.load %early[%c0] : memref<7000xi32>
    printf.print_format "got {}\n", %value : i32
  }
  %late = memref.alloc() : memref<5000xi32>
  scf.if %is_first {
  } else {
    memref.store %seven, %late[%c0] : memref<5000xi32>
    spmd.send(%world, %late, %zero, %zero)
  }
  memref.dealloc %late : memref<5000xi32>
  memref.dealloc %early : memref<7000xi32>
  spmd.finalize()
  return
}
// -----
// The names that the library's header takes are free for programs.
// target: shmem
// prints: 1
func.func private @num_pes(%I: i32) -> i32 {
  %cabsf = arith.addi %I, %I : i32
  %my_pe = arith.subi %cabsf, %I : i32
  return %my_pe : i32
}
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  %I = spmd.getSizeOfComm(%world)
  %size = call @num_pes(%I) : (i32) -> i32
  printf.print_format "{}\n", %size : i32
  spmd.finalize()
  return
}
