// The memref dialect: allocation, layouts, views and globals.

!any_matrix = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" constant @primes : memref<2x3xi32> = dense<[[2, 3, 5], [7, 11, 13]]>
memref.global "private" @halves : memref<3xf64> = dense<0.5>
memref.global "private" @counter : memref<i64> = dense<-9223372036854775808>
memref.global "private" @scratch : memref<4xi16> = uninitialized {alignment = 64 : i64}
memref.global "private" constant @flags : memref<2xi1> = dense<[false, true]>

func.func private @show(%matrix: !any_matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %matrix, %c0 : !any_matrix
  %columns = memref.dim %matrix, %c1 : !any_matrix
  printf.print_format "{}x{}:", %rows : index, %columns : index
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %value = memref.load %matrix[%i, %j] : !any_matrix
      printf.print_format " {}", %value : i32
    }
  }
  printf.print_format "\n"
  return
}

// Element (i, j) is 10 i + j.
func.func private @make(%rows: index, %columns: index) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %matrix = memref.alloc(%rows, %columns) {alignment = 64 : i64} : memref<?x?xi32>
  scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) {
    %tens = arith.muli %i, %c10 : index
    %sum = arith.addi %tens, %j : index
    %value = arith.index_cast %sum : index to i32
    memref.store %value, %matrix[%i, %j] : memref<?x?xi32>
  }
  return %matrix : memref<?x?xi32>
}

func.func private @views(%c0: index, %c1: index, %c2: index) {
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %made = call @make(%c5, %c6) : (index, index) -> memref<?x?xi32>
  %matrix = memref.cast %made : memref<?x?xi32> to memref<5x6xi32>

  %box = memref.subview %matrix[1, 1] [2, 3] [2, 2]
    : memref<5x6xi32> to memref<2x3xi32, strided<[12, 2], offset: 7>>
  %any_box = memref.cast %box : memref<2x3xi32, strided<[12, 2], offset: 7>> to !any_matrix
  call @show(%any_box) : (!any_matrix) -> ()
  // PRINTS: 2x3: 11 13 15 31 33 35
  %inner = memref.subview %any_box[%c1, %c0] [%c1, %c2] [%c1, %c2] : !any_matrix to !any_matrix
  call @show(%inner) : (!any_matrix) -> ()
  // PRINTS: 1x2: 31 35
  %back = arith.subi %c0, %c1 : index
  %reversed = memref.subview %any_box[%c1, %c2] [%c2, %c2] [%back, %back]
    : !any_matrix to !any_matrix
  call @show(%reversed) : (!any_matrix) -> ()
  // PRINTS: 2x2: 35 33 15 13

  %column = memref.subview %matrix[0, 4] [5, 1] [1, 1]
    : memref<5x6xi32> to memref<5xi32, strided<[6], offset: 4>>
  %row = memref.subview %matrix[3, 0] [1, 6] [1, 1]
    : memref<5x6xi32> to memref<6xi32, strided<[1], offset: 18>>
  %cell = memref.subview %matrix[4, 5] [1, 1] [1, 1]
    : memref<5x6xi32> to memref<i32, strided<[], offset: 29>>
  %a = memref.load %column[%c2] : memref<5xi32, strided<[6], offset: 4>>
  %b = memref.load %row[%c2] : memref<6xi32, strided<[1], offset: 18>>
  %c = memref.load %cell[] : memref<i32, strided<[], offset: 29>>
  printf.print_format "lower ranks {} {} {}\n", %a : i32, %b : i32, %c : i32
  // PRINTS: lower ranks 24 32 45

  // The offset counts from the start of the allocation, not from that of the view.
  %turned = memref.reinterpret_cast %row to offset: [%c1], sizes: [%c2, %c2], strides: [%c1, %c6]
    : memref<6xi32, strided<[1], offset: 18>> to !any_matrix
  call @show(%turned) : (!any_matrix) -> ()
  // PRINTS: 2x2: 1 11 2 12

  %primes = memref.get_global @primes : memref<2x3xi32>
  memref.copy %primes, %box : memref<2x3xi32> to memref<2x3xi32, strided<[12, 2], offset: 7>>
  %corner = memref.subview %made[%c1, %c0] [%c1, %c6] [%c1, %c1] : memref<?x?xi32> to !any_matrix
  call @show(%corner) : (!any_matrix) -> ()
  // PRINTS: 1x6: 10 2 12 3 14 5
  %packed = memref.alloca(%c2, %c2) : memref<?x?xi32>
  memref.copy %reversed, %packed : !any_matrix to memref<?x?xi32>
  %any_packed = memref.cast %packed : memref<?x?xi32> to !any_matrix
  call @show(%any_packed) : (!any_matrix) -> ()
  // PRINTS: 2x2: 13 11 5 3
  memref.dealloc %made : memref<?x?xi32>

  %empty = call @make(%c0, %c2) : (index, index) -> memref<?x?xi32>
  %any_empty = memref.cast %empty : memref<?x?xi32> to !any_matrix
  call @show(%any_empty) : (!any_matrix) -> ()
  // PRINTS: 0x2:
  memref.dealloc %empty : memref<?x?xi32>
  return
}

// The same bytes under two types, which C's aliasing rules must not be allowed to separate.
func.func private @overwrite(%integers: memref<?xi32>, %floats: memref<2xf32>) -> i32 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1.0 : f32
  memref.store %zero, %integers[%c3] : memref<?xi32>
  memref.store %one, %floats[%c1] : memref<2xf32>
  %bits = memref.load %integers[%c3] : memref<?xi32>
  return %bits : i32
}

func.func private @bytes(%c0: index) {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %bytes = memref.alloc() : memref<16xi8>
  %integers = memref.view %bytes[%c0][%c4] : memref<16xi8> to memref<?xi32>
  %floats = memref.view %bytes[%c8][] : memref<16xi8> to memref<2xf32>
  %bits = call @overwrite(%integers, %floats) : (memref<?xi32>, memref<2xf32>) -> i32
  printf.print_format "bits of one {}\n", %bits : i32
  // PRINTS: bits of one 1065353216
  memref.dealloc %bytes : memref<16xi8>
  return
}

func.func private @count() -> i64 {
  %one = arith.constant 1 : i64
  %counter = memref.get_global @counter : memref<i64>
  %old = memref.load %counter[] : memref<i64>
  %new = arith.addi %old, %one : i64
  memref.store %new, %counter[] : memref<i64>
  return %old : i64
}

func.func private @globals(%c1: index, %c2: index) {
  %first = call @count() : () -> i64
  %second = call @count() : () -> i64
  printf.print_format "counted {} {}\n", %first : i64, %second : i64
  // PRINTS: counted -9223372036854775808 -9223372036854775807
  %halves = memref.get_global @halves : memref<3xf64>
  %half = memref.load %halves[%c2] : memref<3xf64>
  %scratch = memref.get_global @scratch : memref<4xi16>
  %short = arith.constant -300 : i16
  memref.store %short, %scratch[%c2] : memref<4xi16>
  %stored = memref.load %scratch[%c2] : memref<4xi16>
  %flags = memref.get_global @flags : memref<2xi1>
  %flag = memref.load %flags[%c1] : memref<2xi1>
  %number = arith.extui %flag : i1 to i32
  printf.print_format "globals {} {} {}\n", %half : f64, %stored : i16, %number : i32
  // PRINTS: globals 0.5 -300 1
  return
}

// Stack memory lives until its function returns, and buffers may be carried and swapped.
func.func private @double_buffer(%c0: index, %c1: index, %steps: index) {
  %one = arith.constant 1 : i32
  %old = memref.alloca() : memref<1xi32>
  memref.store %one, %old[%c0] : memref<1xi32>
  %has_steps = arith.cmpi ne, %steps, %c0 : index
  %new = scf.if %has_steps -> (memref<1xi32>) {
    %inside = memref.alloca() : memref<1xi32>
    memref.store %one, %inside[%c0] : memref<1xi32>
    scf.yield %inside : memref<1xi32>
  } else {
    scf.yield %old : memref<1xi32>
  }
  %r:2 = scf.for %i = %c0 to %steps step %c1 iter_args(%a = %old, %b = %new)
      -> (memref<1xi32>, memref<1xi32>) {
    %x = memref.load %a[%c0] : memref<1xi32>
    %y = memref.load %b[%c0] : memref<1xi32>
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %a[%c0] : memref<1xi32>
    scf.yield %b, %a : memref<1xi32>, memref<1xi32>
  }
  %smaller = memref.load %r#0[%c0] : memref<1xi32>
  %larger = memref.load %r#1[%c0] : memref<1xi32>
  %which = memref.dim %old, %c0 : memref<1xi32>
  printf.print_format "fibonacci {} {} of {}\n", %smaller : i32, %larger : i32, %which : index
  // PRINTS: fibonacci 13 21 of 1
  return
}

// Each trip allocates anew, so the cell of the trip before keeps its value.
func.func private @fresh_cells(%c1: index, %end: index) {
  %first = memref.alloca() : memref<index>
  memref.store %end, %first[] : memref<index>
  %r:2 = scf.for %i = %c1 to %end step %c1 iter_args(%before = %first, %sum = %c1)
      -> (memref<index>, index) {
    %cell = memref.alloca() : memref<index>
    memref.store %i, %cell[] : memref<index>
    %old = memref.load %before[] : memref<index>
    %more = arith.addi %sum, %old : index
    scf.yield %cell, %more : memref<index>, index
  }
  printf.print_format "fresh cells {}\n", %r#1 : index
  // PRINTS: fresh cells 17
  return
}

// A local that is written through another name must not be taken for a plain value.
func.func private @aliased_local(%c1: index, %c2: index) {
  %one = memref.alloca() : memref<index>
  %other = memref.alloca() : memref<index>
  memref.store %c1, %one[] : memref<index>
  memref.store %c1, %other[] : memref<index>
  %is_less = arith.cmpi slt, %c1, %c2 : index
  %chosen = arith.select %is_less, %one, %other : memref<index>
  %before = memref.load %one[] : memref<index>
  memref.store %c2, %chosen[] : memref<index>
  %after = memref.load %one[] : memref<index>
  %kept = memref.load %other[] : memref<index>
  printf.print_format "aliased {} {} {}\n", %before : index, %after : index, %kept : index
  // PRINTS: aliased 1 2 1
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  call @views(%c0, %c1, %c2) : (index, index, index) -> ()
  call @bytes(%c0) : (index) -> ()
  call @globals(%c1, %c2) : (index, index) -> ()
  call @double_buffer(%c0, %c1, %c6) : (index, index, index) -> ()
  call @fresh_cells(%c1, %c6) : (index, index) -> ()
  call @aliased_local(%c1, %c2) : (index, index) -> ()
  return
}
