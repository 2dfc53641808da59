"builtin.module"() ({
  "func.func"() <{function_type = (index, i32, memref<2x!par.event>) -> i32, sym_name = "threads"}> ({
  ^bb0(%n: index, %count: i32, %events: memref<2x!par.event>):
    %c0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %c1 = "arith.constant"() <{value = 1 : index}> : () -> index
    %event = "par.newEvent"(%count) : (i32) -> !par.event
    "memref.store"(%event, %events, %c0) : (!par.event, memref<2x!par.event>, index) -> ()
    "scf.parallel"(%c0, %n, %c1) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
    ^bb0(%i: index):
      "par.signal"(%event) : (!par.event) -> ()
      "scf.reduce"() : () -> ()
    }) {par.chunk = 4 : i64, par.schedule = "dynamic"} : (index, index, index) -> ()
    "par.sections"() ({
      "par.wait"(%event) {note} : (!par.event) -> ()
      "scf.yield"() : () -> ()
    }, {
      "scf.yield"() : () -> ()
    }) {par.schedule = "static"} : () -> ()
    "par.barrier"() ({
      "par.spawn"() ({
        "par.atomic"() <{lock = "a \22lock\22"}> ({
          "scf.yield"() : () -> ()
        }) : () -> ()
        "scf.yield"() : () -> ()
      }) {note} : () -> ()
      "scf.yield"() : () -> ()
    }) : () -> ()
    %same = "par.atomic"() <{lock = "counter"}> ({
      "scf.yield"(%count) : (i32) -> ()
    }) : () -> i32
    "par.freeEvent"(%event) : (!par.event) -> ()
    "func.return"(%same) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
