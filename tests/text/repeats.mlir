// Lines that repeat earlier ones, but mean something else or go on.
func.func @f(%c: !spmd.comm, %p: !llvm.ptr, %a: i32, %s: !llvm.struct<(i32, i32)>) {
  %0 = "demo.make"() : () -> !llvm.ptr
  %1 = "demo.make"() : () -> !llvm.ptr
  %2 = "demo.make"() : () -> !llvm.ptr
  %3 = "demo.make"() : () -> !llvm.ptr
    <3>
  %4 = "demo.make"() : () -> !llvm.ptr
    loc("a.c":1:2)
  %5 = "demo.make"() : () -> !llvm.ptr loc("a.c":3:4)
  spmd.barrier(%c)
  spmd.barrier(%c)
  spmd.barrier(%c)
  spmd.barrier(%c)
    {usedModel = 1 : i32}
  %6 = llvm.insertvalue %a, %s[0] : !llvm.struct<(i32, i32)>
  %7 = llvm.insertvalue %a, %6[0] : !llvm.struct<(i32, i32)>
  %8 = llvm.insertvalue %a, %7[0] : !llvm.struct<(i32, i32)>
  "demo.say"() {text = "%a @f"} : () -> ()
  "demo.say"() {text = "%a @f"} : () -> ()
  "demo.say"() {text = "%b @g"} : () -> ()
  "demo.see"() {what = @f} : () -> ()
  "demo.see"() {what = @f} : () -> ()
  "demo.see"() {what = @g} : () -> ()
  call @g() : () -> ()
  call @g() : () -> ()
  call @"h i"() : () -> ()
  return
}
func.func private @g()
func.func private @"h i"()
"demo.hold"() {it = #demo.box<#later>} : () -> ()
"demo.hold"() {it = #demo.box<#later>} : () -> ()
"demo.hold"() {it = #demo.box<#later>} : () -> ()
#later = 1 : i8
"demo.hold"() {it = #demo.box<#later>} : () -> ()
