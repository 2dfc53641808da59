"builtin.module"() ({
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "f"}> ({
  ^bb0(%a: i32, %b: i32):
    "demo.plain"() : () -> () loc("dir/a \22b\22.c":3:4)
    "demo.late"() : () -> () loc("late.c":20:30)
    "demo.unknown"() : () -> () loc(unknown)
    "demo.name"() : () -> () loc("x"("early.c":1:2))
    "demo.call"() : () -> () loc(callsite("late.c":20:30 at "early.c":1:2))
    "demo.fused"() : () -> () loc(fused<"why">["early.c":1:2, "b.c":7:8])
    "demo.range"() : () -> () loc("range.c":5:6 to :9)
    "cf.br"(%a)[^next] : (i32) -> () loc("a.c":9:1)
  ^next(%c: i32):
    "func.return"() : () -> () loc("late.c":20:30)
  }) : () -> () loc("early.c":1:2)
}) : () -> ()
