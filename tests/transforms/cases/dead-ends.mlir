// passes: structure
llvm.func @exit(i32)
llvm.func @work(i32)
llvm.func @ask() -> i1

// The branch after the call is never taken.
llvm.func @exits(%c: i1, %a: i32) {
  cf.cond_br %c, ^fail, ^rest
^fail:
  llvm.call @exit(%a) : (i32) -> ()
  cf.br ^end
^rest:
  llvm.call @work(%a) : (i32) -> ()
  cf.br ^end
^end:
  llvm.return
}

// if (c || ask()) abort; work(a);
llvm.func @aborts(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^fail, ^second
^second:
  %d = llvm.call @ask() : () -> i1
  cf.cond_br %d, ^fail, ^rest
^rest:
  llvm.call @work(%a) : (i32) -> ()
  llvm.return %a : i32
^fail:
  %world = spmd.commWorld()
  spmd.abort(%world, %a)
  llvm.return %a : i32
}

// while (ask()) { if (c) exit(a); work(a); } work(b); exit(b);
llvm.func @in_loop(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.br ^test
^test:
  %more = llvm.call @ask() : () -> i1
  cf.cond_br %more, ^body, ^done
^body:
  cf.cond_br %c, ^fail, ^step
^fail:
  llvm.call @exit(%a) : (i32) -> ()
  llvm.unreachable
^step:
  llvm.call @work(%a) : (i32) -> ()
  cf.br ^test
^done:
  llvm.call @work(%b) : (i32) -> ()
  llvm.call @exit(%b) : (i32) -> ()
  llvm.unreachable
}

// if (c) goto fail; while (ask()) {} if (ask()) { work(b); goto fail; } work(a);
llvm.func @shared_failure(%c: i1, %a: i32, %b: i32) {
  cf.cond_br %c, ^fail, ^loop
^loop:
  %more = llvm.call @ask() : () -> i1
  cf.cond_br %more, ^loop, ^check
^check:
  %d = llvm.call @ask() : () -> i1
  cf.cond_br %d, ^complain, ^rest
^complain:
  llvm.call @work(%b) : (i32) -> ()
  cf.br ^fail
^rest:
  llvm.call @work(%a) : (i32) -> ()
  llvm.return
^fail:
  llvm.call @exit(%a) : (i32) -> ()
  llvm.unreachable
}

llvm.func @one_block() -> i32 {
  llvm.unreachable
}
