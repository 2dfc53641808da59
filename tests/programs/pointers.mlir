// The llvm and polygeist dialects: pointers, aggregates, globals and calls of the C library.

!record = !llvm.struct<(i8, f64, array<3 x i16>)>
!packed = !llvm.struct<packed (i8, i32)>

builtin.module {
  llvm.mlir.global internal constant @format("%s|%d|%.2f\00") {addr_space = 0 : i32}
  llvm.mlir.global internal @total(40 : i32) {addr_space = 0 : i32} : i32
  llvm.mlir.global internal constant @squares(dense<[0, 1, 4, 9]> : tensor<4xi32>)
    {addr_space = 0 : i32} : !llvm.array<4 x i32>
  llvm.mlir.global internal @link() {addr_space = 0 : i32} : !llvm.struct<(i32, ptr)> {
    %empty = llvm.mlir.undef : !llvm.struct<(i32, ptr)>
    %two = llvm.mlir.constant(2 : i32) : i32
    %total = llvm.mlir.addressof @total : !llvm.ptr
    %half = llvm.insertvalue %two, %empty[0] : !llvm.struct<(i32, ptr)>
    %whole = llvm.insertvalue %total, %half[1] : !llvm.struct<(i32, ptr)>
    llvm.return %whole : !llvm.struct<(i32, ptr)>
  }

  llvm.func @snprintf(!llvm.ptr, i64, !llvm.ptr, ...) -> i32
  llvm.func @strlen(!llvm.ptr) -> i64
  llvm.func @malloc(i64) -> !llvm.ptr
  llvm.func @free(!llvm.ptr)

  llvm.func internal @halve(%n: i32) -> i32 {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %one = llvm.mlir.constant(1 : i32) : i32
    %is_negative = llvm.icmp "slt" %n, %zero : i32
    cf.cond_br %is_negative, ^never, ^always
  ^never:
    llvm.unreachable
  ^always:
    %half = arith.shrsi %n, %one : i32
    llvm.return %half : i32
  }

  func.func private @distance(%from: !llvm.ptr, %to: !llvm.ptr) -> i64 {
    %start = llvm.ptrtoint %from : !llvm.ptr to i64
    %end = llvm.ptrtoint %to : !llvm.ptr to i64
    %bytes = arith.subi %end, %start : i64
    return %bytes : i64
  }

  func.func private @aggregates(%one: i32) {
    %count = llvm.mlir.constant(2 : i64) : i64
    %records = llvm.alloca %count x !record : (i64) -> !llvm.ptr
    %second = llvm.getelementptr %records[%one] : (!llvm.ptr, i32) -> !llvm.ptr, !record
    %zeros = llvm.mlir.zero : !record
    %real = llvm.mlir.constant(2.5 : f64) : f64
    %short = llvm.mlir.constant(-3 : i16) : i16
    %partly = llvm.insertvalue %real, %zeros[1] : !record
    %record = llvm.insertvalue %short, %partly[2, 1] : !record
    llvm.store %record, %second : !record, !llvm.ptr
    %field = llvm.getelementptr inbounds %records[1, 2, %one]
      : (!llvm.ptr, i32) -> !llvm.ptr, !record
    %offset = call @distance(%records, %field) : (!llvm.ptr, !llvm.ptr) -> i64
    %loaded = llvm.load %field : !llvm.ptr -> i16
    %again = llvm.load %second : !llvm.ptr -> !record
    %kept = llvm.extractvalue %again[1] : !record
    %before = llvm.extractvalue %partly[2, 1] : !record
    printf.print_format "record {} {} {} {}\n", %offset : i64, %loaded : i16, %kept : f64,
      %before : i16
    // PRINTS: record 42 -3 2.5 0

    %odd = llvm.getelementptr %records[1, 1] : (!llvm.ptr) -> !llvm.ptr, !packed
    llvm.store %one, %odd {alignment = 1 : i64} : i32, !llvm.ptr
    %unaligned = llvm.load %odd {alignment = 1 : i64} : !llvm.ptr -> i32
    %odd_offset = call @distance(%records, %odd) : (!llvm.ptr, !llvm.ptr) -> i64
    %poison = llvm.mlir.poison : !packed
    %filled = llvm.insertvalue %one, %poison[1] : !packed
    %member = llvm.extractvalue %filled[1] : !packed
    printf.print_format "packed {} {} {}\n", %odd_offset : i64, %unaligned : i32, %member : i32
    // PRINTS: packed 6 1 1
    return
  }

  func.func private @addresses() {
    %link = llvm.mlir.addressof @link : !llvm.ptr
    %pair = llvm.load %link : !llvm.ptr -> !llvm.struct<(i32, ptr)>
    %step = llvm.extractvalue %pair[0] : !llvm.struct<(i32, ptr)>
    %target = llvm.extractvalue %pair[1] : !llvm.struct<(i32, ptr)>
    %old = llvm.load %target : !llvm.ptr -> i32
    %new = arith.addi %old, %step : i32
    llvm.store %new, %target : i32, !llvm.ptr
    %total = llvm.mlir.addressof @total : !llvm.ptr
    %now = llvm.load volatile %total : !llvm.ptr -> i32
    %halve = llvm.mlir.addressof @halve : !llvm.ptr
    %half = llvm.call %halve(%now) : !llvm.ptr, (i32) -> i32
    %quarter = llvm.call @halve(%half) : (i32) -> i32
    printf.print_format "total {} {} {}\n", %now : i32, %half : i32, %quarter : i32
    // PRINTS: total 42 21 10

    %squares = llvm.mlir.addressof @squares : !llvm.ptr
    %end = llvm.getelementptr %squares[4] : (!llvm.ptr) -> !llvm.ptr, i32
    %back = llvm.mlir.constant(-1 : i8) : i8
    %last = llvm.getelementptr %end[%back] : (!llvm.ptr, i8) -> !llvm.ptr, i32
    %number = llvm.ptrtoint %last : !llvm.ptr to i64
    %same = llvm.inttoptr %number : i64 to !llvm.ptr
    %square = llvm.load %same : !llvm.ptr -> i32
    %null = llvm.mlir.zero : !llvm.ptr
    %is_before = llvm.icmp "ult" %last, %end : !llvm.ptr
    %is_null = llvm.icmp "eq" %last, %null : !llvm.ptr
    %before = arith.extui %is_before : i1 to i32
    %absent = arith.extui %is_null : i1 to i32
    printf.print_format "square {} {} {}\n", %square : i32, %before : i32, %absent : i32
    // PRINTS: square 9 1 0
    return
  }

  func.func private @polygeist(%one: i32) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %bytes = llvm.mlir.constant(24 : i64) : i64
    %heap = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
    %pairs = "polygeist.pointer2memref"(%heap) : (!llvm.ptr) -> memref<?x2xi32>
    %row = "polygeist.subindex"(%pairs, %c2) : (memref<?x2xi32>, index) -> memref<2xi32>
    %tail = "polygeist.subindex"(%row, %c1) : (memref<2xi32>, index) -> memref<?xi32>
    %element = "polygeist.memref2pointer"(%tail) : (memref<?xi32>) -> !llvm.ptr
    llvm.store %one, %element : i32, !llvm.ptr
    %value = memref.load %pairs[%c2, %c1] : memref<?x2xi32>
    %offset = call @distance(%heap, %element) : (!llvm.ptr, !llvm.ptr) -> i64
    %index = builtin.unrealized_conversion_cast %offset : i64 to index
    llvm.call @free(%heap) : (!llvm.ptr) -> ()
    printf.print_format "polygeist {} {}\n", %value : i32, %index : index
    // PRINTS: polygeist 1 20
    return
  }

  func.func private @arguments(%argc: i32, %argv: !llvm.ptr) {
    %room = llvm.mlir.constant(64 : i64) : i64
    %real = llvm.mlir.constant(0.125 : f64) : f64
    %format = llvm.mlir.addressof @format : !llvm.ptr
    %text = memref.alloca() : memref<64xi8>
    %start = "polygeist.memref2pointer"(%text) : (memref<64xi8>) -> !llvm.ptr
    %one = arith.constant 1 : i32
    scf.for %i = %one to %argc step %one : i32 {
      %slot = llvm.getelementptr %argv[%i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
      %argument = llvm.load %slot : !llvm.ptr -> !llvm.ptr
      %written = llvm.call @snprintf(%start, %room, %format, %argument, %i, %real)
        vararg(!llvm.func<i32 (ptr, i64, ptr, ...)>)
        : (!llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i32, f64) -> i32
      %length = llvm.call @strlen(%start) : (!llvm.ptr) -> i64
      %size = arith.index_cast %length : i64 to index
      %used = memref.subview %text[0] [%size] [1] : memref<64xi8> to memref<?xi8, strided<[1]>>
      printf.print_format "{} {}\n", %used : memref<?xi8, strided<[1]>>, %written : i32
    }
    // PRINTS: two words|1|0.12 16
    // PRINTS: $HOME;*|2|0.12 14
    return
  }

  func.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    call @aggregates(%one) : (i32) -> ()
    call @addresses() : () -> ()
    call @polygeist(%one) : (i32) -> ()
    call @arguments(%argc, %argv) : (i32, !llvm.ptr) -> ()
    return %zero : i32
  }
}
