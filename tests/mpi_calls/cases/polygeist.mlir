// passes: normalise
// MPICH's constants and memrefs. Handles, the rank and the unread status leave memory.
func.func private @MPI_Comm_rank(i32, memref<?xi32>) -> i32
func.func private @MPI_Comm_dup(i32, memref<?xi32>) -> i32
func.func private @MPI_Recv(memref<?xi32>, i32, i32, i32, i32, i32, memref<?x5xi32>) -> i32

func.func @main() -> i32 {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %any_source = arith.constant -2 : i32
  %world = arith.constant 0x44000000 : i32
  %int = arith.constant 0x4c000405 : i32
  %rank = memref.alloca() : memref<1xi32>
  %copy = memref.alloca() : memref<1xi32>
  %data = memref.alloca() : memref<1xi32>
  %status = memref.alloca() : memref<1x5xi32>
  %to_rank = memref.cast %rank : memref<1xi32> to memref<?xi32>
  %to_copy = memref.cast %copy : memref<1xi32> to memref<?xi32>
  %to_data = memref.cast %data : memref<1xi32> to memref<?xi32>
  %to_status = memref.cast %status : memref<1x5xi32> to memref<?x5xi32>
  %a = call @MPI_Comm_rank(%world, %to_rank) : (i32, memref<?xi32>) -> i32
  %b = call @MPI_Comm_dup(%world, %to_copy) : (i32, memref<?xi32>) -> i32
  %tag = memref.load %rank[%first] : memref<1xi32>
  %comm = memref.load %copy[%first] : memref<1xi32>
  %code = call @MPI_Recv(%to_data, %one, %int, %any_source, %tag, %comm, %to_status)
      : (memref<?xi32>, i32, i32, i32, i32, i32, memref<?x5xi32>) -> i32
  return %code : i32
}
