func.func @threads(%n: index, %count: i32, %events: memref<2x!par.event>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %event = par.newEvent(%count)
  memref.store %event, %events[%c0] : memref<2x!par.event>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    par.signal(%event)
    scf.reduce
  } {par.chunk = 4 : i64, par.schedule = "dynamic"}
  par.sections {
    par.wait(%event) {note}
  }, {
  } {par.schedule = "static"}
  par.barrier {
    par.spawn {
      par.atomic "a \22lock\22" {
      }
    } {note}
  }
  %same = par.atomic "counter" -> (i32) {
    scf.yield %count : i32
  }
  par.freeEvent(%event)
  return %same : i32
}
