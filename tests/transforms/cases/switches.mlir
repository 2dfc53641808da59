// passes: structure
func.func private @work(i32)

func.func @table(%x: i32, %a: i32, %b: i32) -> i32 {
  cf.switch %x : i32, [default: ^join(%x : i32), -1: ^first, 7: ^second]
^first:
  call @work(%a) : (i32) -> ()
  cf.br ^join(%a : i32)
^second:
  cf.br ^join(%b : i32)
^join(%chosen: i32):
  return %chosen : i32
}

// case 1: case 2: work(a); case 3: work(b);
func.func @shared_and_falling_through(%x: i32, %a: i32, %b: i32) {
  cf.switch %x : i32, [default: ^join, 1: ^first, 2: ^first, 3: ^second]
^first:
  call @work(%a) : (i32) -> ()
  cf.br ^second
^second:
  call @work(%b) : (i32) -> ()
  cf.br ^join
^join:
  return
}

func.func @only_default(%x: i32) {
  cf.switch %x : i32, [default: ^join]
^join:
  return
}
