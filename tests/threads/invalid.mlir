// The rules of the par dialect.
func.func @schedules(%n: index) {
  par.sections { // error: needs 'par.schedule' to be
  } {par.schedule = "guided"}
  par.sections { // error: needs 'par.chunk' to be from 1
  } {par.schedule = "static", par.chunk = 0}
  scf.parallel (%i) = (%n) to (%n) step (%n) { // error: needs a static or dynamic schedule
  } {par.chunk = 2}
  scf.parallel (%i) = (%n) to (%n) step (%n) { // error: needs 'par.schedule' to be
  } {par.schedule = 1}
  return
}
// -----
func.func @regions(%n: i32) {
  "par.sections"() : () -> () // error: needs at least one region
  return
}
// -----
func.func @events(%n: i32, %long: i64) {
  "par.signal"(%n) : (i32) -> () // error: an operand
  "par.wait"(%n) : (i32) -> () // error: an operand
  "par.freeEvent"(%n) : (i32) -> () // error: an operand
  %a = "par.newEvent"(%long) : (i64) -> !par.event // error: a count
  %b = "par.newEvent"(%n) : (i32) -> i32 // error: a result
  return
}
// -----
func.func @results(%n: i32) {
  par.spawn { // note: that operation is here
    scf.yield %n : i32 // error: passes (i32)
  }
  %a = par.atomic "lock" -> (i64) { // note: that operation is here
    scf.yield %n : i32 // error: passes (i32)
  }
  return
}
// -----
func.func @unnamed() {
  "par.atomic"() ({ // error: 'lock'
    scf.yield
  }) : () -> ()
  return
}
