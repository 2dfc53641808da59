// passes: structure
func.func private @work(i32)
func.func private @ask() -> i1

func.func @counted(%first: i32, %end: i32, %step: i32) -> i32 {
  cf.br ^test(%first : i32)
^test(%i: i32):
  %more = arith.cmpi slt, %i, %end : i32
  cf.cond_br %more, ^body, ^done(%i : i32) loc("loop.c":2:3)
^body:
  call @work(%i) : (i32) -> ()
  %next = arith.addi %i, %step : i32
  cf.br ^test(%next : i32)
^done(%last: i32):
  return %last : i32
}

// while (ask() && ask()) work(a);
func.func @two_tests(%a: i32) {
  cf.br ^first
^first:
  %c = call @ask() : () -> i1
  cf.cond_br %c, ^second, ^done
^second:
  %d = call @ask() : () -> i1
  cf.cond_br %d, ^body, ^done
^body:
  call @work(%a) : (i32) -> ()
  cf.br ^first
^done:
  return
}

func.func @test_at_end(%first: i32) -> i32 {
  cf.br ^body(%first : i32)
^body(%i: i32):
  %next = arith.addi %i, %i : i32
  %more = call @ask() : () -> i1
  cf.cond_br %more, ^body(%next : i32), ^done
^done:
  return %next : i32
}

func.func @two_exits(%a: i32, %b: i32) -> i32 {
  cf.br ^test
^test:
  %more = call @ask() : () -> i1
  cf.cond_br %more, ^body, ^done
^body:
  %found = call @ask() : () -> i1
  cf.cond_br %found, ^leave, ^step
^leave:
  return %a : i32
^step:
  call @work(%a) : (i32) -> ()
  cf.br ^test
^done:
  call @work(%b) : (i32) -> ()
  return %b : i32
}

func.func @two_entries(%c: i1, %a: i32, %b: i32) {
  cf.cond_br %c, ^first, ^second
^first:
  call @work(%a) : (i32) -> ()
  cf.br ^second
^second:
  call @work(%b) : (i32) -> ()
  %more = call @ask() : () -> i1
  cf.cond_br %more, ^first, ^done
^done:
  return
}

func.func @endless(%a: i32) -> i32 {
  cf.br ^body
^body:
  call @work(%a) : (i32) -> ()
  cf.br ^body
}
