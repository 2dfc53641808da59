// Names and loops stay, constants are inline, and nothing of the run time comes along unused.
// has: void smooth(struct memref0 old, struct memref0 fresh)
// has: for (int64_t row = 0; row < rows; row++) {
// has: for (int64_t column = 1; column < last; column++) {
// has: double mean = sum * 0.5;
// has: fresh.data[row * fresh.size1 + column] = mean;
// has: void *restrict old_data, void *restrict fresh_data)
// lacks: spmd_stop
// lacks: mpi.h
// vectorises:
func.func @smooth(%old: memref<?x?xf64>, %fresh: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %half = arith.constant 0.5 : f64
  %rows = memref.dim %old, %c0 : memref<?x?xf64>
  %columns = memref.dim %old, %c1 : memref<?x?xf64>
  %last = arith.subi %columns, %c1 : index
  scf.for %row = %c0 to %rows step %c1 {
    scf.for %column = %c1 to %last step %c1 {
      %left = arith.subi %column, %c1 : index
      %right = arith.addi %column, %c1 : index
      %west = memref.load %old[%row, %left] : memref<?x?xf64>
      %east = memref.load %old[%row, %right] : memref<?x?xf64>
      %sum = arith.addf %west, %east : f64
      %mean = arith.mulf %sum, %half : f64
      memref.store %mean, %fresh[%row, %column] : memref<?x?xf64>
    }
  }
  return
}
// -----
// A loop whose last step might overflow counts its trips. It vectorises, also through a view.
// has: spmd_trips(0, count, 2)
// has: SPMD_LOAD(float, &values.data[i])
// vectorises:
func.func @double_even(%bytes: memref<?xi8>, %count: index, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %values = memref.view %bytes[%c0][%count] : memref<?xi8> to memref<?xf32>
  scf.for %i = %c0 to %count step %c2 {
    %next = arith.addi %i, %c1 : index
    %even = memref.load %values[%i] : memref<?xf32>
    %odd = memref.load %values[%next] : memref<?xf32>
    memref.store %odd, %out[%i] : memref<?xf32>
    memref.store %even, %out[%next] : memref<?xf32>
  }
  return
}
// -----
// Only the pieces of the MPI run time that the program uses are copied.
// has: spmd_mpi_barrier(world, SPMD_BLOCKING);
// lacks: MPI_Allreduce
// lacks: MPI_Send
// lacks: spmd_print
// lacks: #include "
func.func @main() {
  spmd.init()
  %world = spmd.commWorld()
  spmd.barrier(%world)
  spmd.finalize()
  return
}
// -----
// Under NCCL's rules a blocking collective takes the form of the non-blocking one.
// has: spmd_mpi_barrier(first, SPMD_BLOCKING);
// has: spmd_mpi_wait(spmd_mpi_barrier(second, SPMD_NONBLOCKING));
module attributes {spmd.models = ["mpi", "nccl"]} {
  func.func @both(%first: !spmd.comm, %second: !spmd.comm) {
    spmd.barrier(%first)
    spmd.barrier(%second) {usedModel = 1 : i32}
    return
  }
}
// -----
// A collective that only its stream would complete is completed at once.
// has: spmd_mpi_wait(spmd_mpi_bcast(
func.func @spread(%comm: !spmd.comm, %data: memref<4xf32>, %root: i32, %stream: !spmd.stream) {
  %request = spmd.bcast(%comm, %data, %data, %root, %stream) {isBlocking = false}
  return
}
// -----
// Without @main, public functions keep their symbols and private ones have none.
// has: int32_t index_1(int32_t) SPMD_SYMBOL("index");
// has: SPMD_UNUSED static void hidden(void);
func.func @index(%x: i32) -> i32 {
  return %x : i32
}
func.func private @hidden() {
  return
}
// -----
// Nothing draws a warning: decided comparisons, a constant 0 divisor, values that are never read.
// has: bool always = true;
// has: spmd_stop("arith.divsi divides by zero or overflows");
func.func @quiet(%x: i8, %unused: f32, %where: index) -> (i1, i1, i1, i8) {
  %zero = arith.constant 0 : i8
  %most = arith.constant 127 : i8
  %always = arith.cmpi uge, %x, %zero : i8
  %never = arith.cmpi sgt, %x, %most : i8
  %same = arith.cmpi eq, %x, %x : i8
  %quotient = arith.divsi %x, %zero : i8
  %written = memref.alloca() : memref<4xi8>
  memref.store %x, %written[%where] : memref<4xi8>
  return %always, %never, %same, %quotient : i1, i1, i1, i8
}
