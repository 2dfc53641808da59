// Printing, constants, and names and strings that mean something else in C.

memref.global "private" constant @"int" : memref<4xi8> = dense<[37, 115, 37, 110]>
memref.global "private" constant @"a b" : memref<i32> = dense<1>
memref.global "private" constant @a_b : memref<i32> = dense<2>
memref.global "private" constant @a.b : memref<i32> = dense<3>

func.func private @"*/ #error \"\0A"(%return: i32) -> i32 {
  return %return : i32
}

// The program's own functions, whatever the C library and MPI call theirs.
func.func private @printf(%NULL: i32) -> i32 {
  %errno = arith.addi %NULL, %NULL : i32
  return %errno : i32
}

func.func private @MPI_Status(%int32_t: i32) -> i32 {
  %printf = call @printf(%int32_t) : (i32) -> i32
  return %printf : i32
}

func.func private @"1st"(%unused: f64) {
  return
}

func.func private @never_called() {
  return
}

func.func private @names() {
  %first = memref.get_global @"a b" : memref<i32>
  %a_b = memref.get_global @a_b : memref<i32>
  %third = memref.get_global @a.b : memref<i32>
  %a.b = memref.load %first[] : memref<i32>
  %a-b = memref.load %a_b[] : memref<i32>
  %a$b = memref.load %third[] : memref<i32>
  printf.print_format "globals {} {} {}\n", %a.b : i32, %a-b : i32, %a$b : i32
  // PRINTS: globals 1 2 3
  %0 = call @"*/ #error \"\0A"(%a$b) : (i32) -> i32
  %v0 = call @printf(%0) : (i32) -> i32
  %_0 = call @MPI_Status(%v0) : (i32) -> i32
  %while = arith.addi %_0, %0 : i32
  %MPI_COMM_WORLD = arith.addi %while, %0 : i32
  %__LINE__ = arith.addi %MPI_COMM_WORLD, %0 : i32
  %stdout = arith.addi %__LINE__, %0 : i32
  %EOF = arith.addi %stdout, %0 : i32
  %linux = arith.muli %EOF, %EOF : i32
  %sqrt = arith.sitofp %linux : i32 to f64
  %NAN = math.sqrt %sqrt : f64
  call @"1st"(%NAN) : (f64) -> ()
  printf.print_format "names {} {} {} {}\n", %0 : i32, %v0 : i32, %_0 : i32, %NAN : f64
  // PRINTS: names 3 6 12 27
  return
}

func.func private @strings() {
  printf.print_format "100% %d %s %n \"quoted\" back\\slash ??/ ??= /* */\n"
  // PRINTS: 100% %d %s %n "quoted" back\slash ??/ ??= /* */
  printf.print_format "gr\C3\BC\C3\9Fe \C3\A91 \417\n"
  // PRINTS: grüße é1 A7
  printf.print_format ""
  // Four bytes with no terminator.
  %text = memref.get_global @"int" : memref<4xi8>
  printf.print_format "[{}]\n", %text : memref<4xi8>
  // PRINTS: [%s%n]
  return
}

func.func private @numbers() {
  %i5 = arith.constant 31 : i5
  %i8 = arith.constant 200 : i8
  %i16 = arith.constant -32768 : i16
  %i32 = arith.constant -2147483648 : i32
  %i64 = arith.constant -9223372036854775808 : i64
  %hex = arith.constant 0xFFFFFFFF : i32
  %index = arith.constant 9223372036854775807 : index
  printf.print_format "{} {} {} {} {} {} {}\n", %i5 : i5, %i8 : i8, %i16 : i16, %i32 : i32,
    %i64 : i64, %hex : i32, %index : index
  // PRINTS: -1 -56 -32768 -2147483648 -9223372036854775808 -1 9223372036854775807

  %tenth = arith.constant 0.1 : f32
  %large = arith.constant 1234567.0 : f64
  %least = arith.constant 4.9406564584124654e-324 : f64
  %minus_zero = arith.constant -0.0 : f64
  %infinity = arith.constant 0xFF800000 : f32
  %nan = arith.constant 0x7FF8000000000000 : f64
  printf.print_format "{} {} {} {} {} {}\n", %tenth : f32, %large : f64, %least : f64,
    %minus_zero : f64, %infinity : f32, %nan : f64
  // PRINTS: 0.1 1.23457e+06 4.94066e-324 -0 -inf nan

  // Constants keep every bit, and two minus signs do not make a decrement.
  %next = arith.constant 1.0000000000000002 : f64
  %next_bits = arith.bitcast %next : f64 to i64
  %tenth_bits = arith.bitcast %tenth : f32 to i32
  %negative = arith.constant -2.0 : f64
  %positive = arith.negf %negative : f64
  %wrapped = arith.subi %i32, %hex : i32
  %doubled = arith.addi %i32, %i32 : i32
  printf.print_format "{} {} {} {} {}\n", %next_bits : i64, %tenth_bits : i32, %positive : f64,
    %wrapped : i32, %doubled : i32
  // PRINTS: 4607182418800017409 1036831949 2 -2147483647 0

  // A C compiler warns of these comparisons when they are written plainly.
  %zero = arith.constant 0 : i32
  %count = call @printf(%hex) : (i32) -> i32
  %always = arith.cmpi uge, %count, %zero : i32
  %same = arith.cmpi eq, %count, %count : i32
  %both = arith.andi %always, %same : i1
  %number = arith.extui %both : i1 to i32
  printf.print_format "always {}\n", %number : i32
  // PRINTS: always 1
  return
}

func.func @main() {
  call @names() : () -> ()
  call @strings() : () -> ()
  call @numbers() : () -> ()
  return
}
