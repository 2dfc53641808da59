// Faulty: with more than three processes, one has no work, returns early and skips the allreduce.
func.func private @count_items(%world: !spmd.comm, %mine: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %is_idle = arith.cmpi sle, %mine, %zero : i32
  cf.cond_br %is_idle, ^idle, ^busy
^idle:
  return %zero : i32
^busy:
  %count = memref.alloca() : memref<i32>
  memref.store %mine, %count[] : memref<i32>
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  spmd.allreduce(%world, %count, %count, %add)
  %total = memref.load %count[] : memref<i32>
  return %total : i32
}

func.func @main() {
  %three = arith.constant 3 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %mine = arith.subi %three, %rank : i32
  %total = call @count_items(%world, %mine) : (!spmd.comm, i32) -> i32
  printf.print_format "rank {} has {} of {} items\n", %rank : i32, %mine : i32, %total : i32
  spmd.finalize()
  return
}
