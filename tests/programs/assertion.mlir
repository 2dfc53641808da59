// A failed assertion ends the program with its message, and keeps what was printed before.
func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %one = arith.constant 1 : i32
  %is_alone = arith.cmpi eq, %argc, %one : i32
  %has_arguments = arith.cmpi sgt, %argc, %one : i32
  cf.assert %is_alone, "this one holds"
  printf.print_format "before\n"
  // PRINTS: before
  cf.assert %has_arguments, "100%s \"wrong\" */ ??/"
  printf.print_format "after\n"
  return
}
