// passes: structure
func.func private @work(i32)
func.func private @ask() -> i1

func.func @diamond(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^then, ^else
^then:
  %sum = arith.addi %a, %b : i32
  cf.br ^join(%sum : i32)
^else:
  %product = arith.muli %a, %b : i32
  cf.br ^join(%product : i32)
^join(%chosen: i32):
  return %chosen : i32
}

func.func @only_else(%c: i1, %a: i32) {
  cf.cond_br %c, ^join, ^else
^else:
  call @work(%a) : (i32) -> ()
  cf.br ^join
^join:
  return
}

func.func @one_target_twice(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^join(%a : i32), ^join(%b : i32)
^never:
  call @work(%a) : (i32) -> ()
  cf.br ^join(%a : i32)
^join(%chosen: i32):
  return %chosen : i32
}

// if (c && ask()) work(a);
func.func @and(%c: i1, %a: i32) {
  cf.cond_br %c, ^second, ^join
^second:
  %d = call @ask() : () -> i1
  cf.cond_br %d, ^then, ^join
^then:
  call @work(%a) : (i32) -> ()
  cf.br ^join
^join:
  return
}

// if (c && (ask() || ask())) work(a); else work(b);
func.func @and_or_else(%c: i1, %a: i32, %b: i32) {
  cf.cond_br %c, ^second, ^else
^second:
  %d = call @ask() : () -> i1
  cf.cond_br %d, ^then, ^third
^third:
  %e = call @ask() : () -> i1
  cf.cond_br %e, ^then, ^else
^then:
  call @work(%a) : (i32) -> ()
  cf.br ^join
^else:
  call @work(%b) : (i32) -> ()
  cf.br ^join
^join:
  return
}

func.func @early_return(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^leave, ^rest loc("early.c":3:7)
^leave:
  return %a : i32
^rest:
  call @work(%a) : (i32) -> ()
  return %b : i32
}

func.func @region(%c: i1, %a: i32, %b: i32) -> i32 {
  %chosen = scf.execute_region -> i32 {
    cf.cond_br %c, ^then, ^else
  ^then:
    scf.yield %a : i32
  ^else:
    scf.yield %b : i32
  }
  return %chosen : i32
}
