// The func, cf and scf dialects. Bounds are passed as arguments, so that loops are really run.

func.func private @divide(%a: i32, %b: i32) -> (i32, i32) {
  %quotient = arith.divsi %a, %b : i32
  %remainder = arith.remsi %a, %b : i32
  return %quotient, %remainder : i32, i32
}

func.func private @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %is_small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %is_small, ^small, ^large
^small:
  func.return %one : i32
^large:
  %less = arith.subi %n, %one : i32
  %rest = func.call @factorial(%less) : (i32) -> i32
  %product = arith.muli %n, %rest : i32
  return %product : i32
}

func.func private @negate(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negated = arith.subi %zero, %n : i32
  return %negated : i32
}

func.func private @apply(%function: (i32) -> i32, %n: i32) -> i32 {
  %result = func.call_indirect %function(%n) : (i32) -> i32
  return %result : i32
}

func.func private @abs(i32) -> i32

func.func private @calls(%five: i32, %seventeen: i32) {
  %parts:2 = call @divide(%seventeen, %five) : (i32, i32) -> (i32, i32)
  printf.print_format "divide {} {}\n", %parts#0 : i32, %parts#1 : i32
  // PRINTS: divide 3 2
  %factorial = func.constant @factorial : (i32) -> i32
  %negate = func.constant @negate : (i32) -> i32
  %is_less = arith.cmpi slt, %five, %seventeen : i32
  %chosen = arith.select %is_less, %factorial, %negate : (i32) -> i32
  %a = call @apply(%chosen, %five) : ((i32) -> i32, i32) -> i32
  %b = call @apply(%negate, %seventeen) : ((i32) -> i32, i32) -> i32
  %c = call @abs(%b) : (i32) -> i32
  printf.print_format "calls {} {} {}\n", %a : i32, %b : i32, %c : i32
  // PRINTS: calls 120 -17 17
  return
}

// The carried values rotate, so they must all be assigned at once.
func.func private @rotate(%from: i32, %to: i32, %step: i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %r:4 = scf.for %i = %from to %to step %step
      iter_args(%a = %one, %b = %two, %c = %three, %last = %one) -> (i32, i32, i32, i32) : i32 {
    scf.yield %b, %c, %a, %i : i32, i32, i32, i32
  }
  printf.print_format "rotate {} {} {} last {}\n", %r#0 : i32, %r#1 : i32, %r#2 : i32, %r#3 : i32
  return
}

func.func private @count_bytes(%from: i8, %to: i8, %step: i8) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %signed = scf.for %i = %from to %to step %step iter_args(%n = %zero) -> (i32) : i8 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  %unsigned = scf.for unsigned %i = %from to %to step %step iter_args(%n = %zero) -> (i32) : i8 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  printf.print_format "trips {} signed, {} unsigned\n", %signed : i32, %unsigned : i32
  return
}

// Euclid's algorithm. The condition passes on its values swapped, and one more of another type.
func.func private @divisor(%x: i32, %y: i32) {
  %zero = arith.constant 0 : i32
  %r:3 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32, f64) {
    %goes_on = arith.cmpi ne, %b, %zero : i32
    %real = arith.sitofp %a : i32 to f64
    scf.condition(%goes_on) %b, %a, %real : i32, i32, f64
  } do {
  ^body(%small: i32, %large: i32, %unused: f64):
    %rest = arith.remsi %large, %small : i32
    scf.yield %small, %rest : i32, i32
  }
  printf.print_format "divisor {} {} {}\n", %r#0 : i32, %r#1 : i32, %r#2 : f64
  return
}

func.func private @switches(%n: i32) {
  %ten = arith.constant 10 : i32
  %twenty = arith.constant 20 : i32
  %index = arith.index_cast %n : i32 to index
  %structured = scf.index_switch %index -> i32
  case 5 {
    scf.yield %ten : i32
  }
  case -1 {
    scf.yield %twenty : i32
  }
  default {
    scf.yield %n : i32
  }
  cf.switch %n : i32, [
    default: ^end(%n : i32),
    5: ^doubled(%ten : i32),
    -1: ^end(%ten : i32),
    17: ^doubled(%twenty : i32)
  ]
^doubled(%half: i32):
  %whole = arith.addi %half, %half : i32
  cf.br ^end(%whole : i32)
^end(%branched: i32):
  printf.print_format "switch {} {}\n", %structured : i32, %branched : i32
  return
}

// A loop with two entries and two exits. Each block appends its digit to the trace.
func.func private @irreducible(%starts_first: i1, %steps: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %ten = arith.constant 10 : i32
  cf.cond_br %starts_first, ^first(%zero, %steps : i32, i32), ^second(%zero, %steps : i32, i32)
^first(%trace1: i32, %left1: i32):
  %shifted1 = arith.muli %trace1, %ten : i32
  %next1 = arith.addi %shifted1, %one : i32
  %less1 = arith.subi %left1, %one : i32
  %ends1 = arith.cmpi eq, %less1, %zero : i32
  cf.cond_br %ends1, ^early, ^second(%next1, %less1 : i32, i32)
^second(%trace2: i32, %left2: i32):
  %shifted2 = arith.muli %trace2, %ten : i32
  %next2 = arith.addi %shifted2, %two : i32
  %less2 = arith.subi %left2, %one : i32
  %ends2 = arith.cmpi eq, %less2, %zero : i32
  cf.cond_br %ends2, ^late, ^first(%next2, %less2 : i32, i32)
^early:
  printf.print_format "left the first block, {}\n", %next1 : i32
  return
^late:
  printf.print_format "left the second block, {}\n", %next2 : i32
  return
}

// Block arguments that swap on the back edge, inside a region.
func.func private @swap_in_blocks(%times: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:2 = scf.execute_region -> (i32, i32) {
    cf.br ^loop(%zero, %one, %times : i32, i32, i32)
  ^loop(%a: i32, %b: i32, %left: i32):
    %less = arith.subi %left, %one : i32
    %goes_on = arith.cmpi sgt, %left, %zero : i32
    cf.cond_br %goes_on, ^loop(%b, %a, %less : i32, i32, i32), ^end
  ^end:
    scf.yield %a, %b : i32, i32
  }
  printf.print_format "swapped {} {}\n", %r#0 : i32, %r#1 : i32
  return
}

// The sum and the largest of i * j, for i in [1, rows) and j in {0, 2, 4}.
func.func private @parallel(%rows: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %r:2 = scf.parallel (%i, %j) = (%c1, %c0) to (%rows, %c5) step (%c1, %c2)
      init (%c5, %c1) -> (index, index) {
    %product = arith.muli %i, %j : index
    scf.reduce(%product, %product : index, index) {
    ^sum(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^largest(%a: index, %b: index):
      %larger = arith.maxsi %a, %b : index
      scf.reduce.return %larger : index
    }
  }
  printf.print_format "parallel {} {}\n", %r#0 : index, %r#1 : index
  return
}

// The division must stay inside its branch.
func.func private @guarded(%a: i32, %b: i32) {
  %zero = arith.constant 0 : i32
  %is_safe = arith.cmpi ne, %b, %zero : i32
  %result = scf.if %is_safe -> (i32) {
    %quotient = arith.divsi %a, %b : i32
    scf.yield %quotient : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %is_safe {
  }
  printf.print_format "guarded {}\n", %result : i32
  return
}

func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %minus_one = arith.constant -1 : i32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %five = arith.constant 5 : i32
  %seventeen = arith.constant 17 : i32
  call @calls(%five, %seventeen) : (i32, i32) -> ()

  call @rotate(%minus_one, %seventeen, %five) : (i32, i32, i32) -> ()
  // PRINTS: rotate 2 3 1 last 14
  call @rotate(%five, %five, %one) : (i32, i32, i32) -> ()
  // PRINTS: rotate 1 2 3 last 1
  call @rotate(%seventeen, %five, %one) : (i32, i32, i32) -> ()
  // PRINTS: rotate 1 2 3 last 1
  %near_top = arith.constant 2147483645 : i32
  %top = arith.constant 2147483647 : i32
  call @rotate(%near_top, %top, %one) : (i32, i32, i32) -> ()
  // PRINTS: rotate 3 1 2 last 2147483646

  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  %stride = arith.constant 8 : i8
  call @count_bytes(%low, %high, %stride) : (i8, i8, i8) -> ()
  // PRINTS: trips 25 signed, 0 unsigned
  call @count_bytes(%high, %low, %stride) : (i8, i8, i8) -> ()
  // PRINTS: trips 0 signed, 7 unsigned

  %x = arith.constant 1071 : i32
  %y = arith.constant 462 : i32
  call @divisor(%x, %y) : (i32, i32) -> ()
  // PRINTS: divisor 0 21 21
  call @divisor(%five, %zero) : (i32, i32) -> ()
  // PRINTS: divisor 0 5 5

  call @switches(%five) : (i32) -> ()
  // PRINTS: switch 10 20
  call @switches(%minus_one) : (i32) -> ()
  // PRINTS: switch 20 10
  call @switches(%seventeen) : (i32) -> ()
  // PRINTS: switch 17 40
  call @switches(%four) : (i32) -> ()
  // PRINTS: switch 4 4

  call @irreducible(%true, %five) : (i1, i32) -> ()
  // PRINTS: left the first block, 12121
  call @irreducible(%true, %four) : (i1, i32) -> ()
  // PRINTS: left the second block, 1212
  call @irreducible(%false, %four) : (i1, i32) -> ()
  // PRINTS: left the first block, 2121
  call @irreducible(%false, %one) : (i1, i32) -> ()
  // PRINTS: left the second block, 2

  call @swap_in_blocks(%five) : (i32) -> ()
  // PRINTS: swapped 1 0
  call @swap_in_blocks(%four) : (i32) -> ()
  // PRINTS: swapped 0 1

  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  call @parallel(%c4) : (index) -> ()
  // PRINTS: parallel 41 12
  call @parallel(%c1) : (index) -> ()
  // PRINTS: parallel 5 1

  call @guarded(%seventeen, %five) : (i32, i32) -> ()
  // PRINTS: guarded 3
  call @guarded(%seventeen, %zero) : (i32, i32) -> ()
  // PRINTS: guarded 17
  return %zero : i32
}
