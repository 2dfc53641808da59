// A phaser made of events: threads go through phases together, and leave one by one.
//
//     spmdc run -n 2 examples/phaser.mlir
//
// Thread t takes part in phases 0 to t, and adds t + 1 to the tally in each. When all members have
// arrived, the first thread sums the tallies of all processes, and opens each member's gate.

!gates = memref<5x!par.event>

func.func private @end_phase(%comm: !spmd.comm, %phase: index, %tally: memref<index>) {
  %c0 = arith.constant 0 : index
  %root = arith.constant 0 : i32
  %add = spmd.constReduceOp() {stringAttr = "SUM"}
  spmd.allreduce(%comm, %tally, %tally, %add)
  %rank = spmd.getRankInComm(%comm)
  %is_root = arith.cmpi eq, %rank, %root : i32
  scf.if %is_root {
    %total = memref.load %tally[] : memref<index>
    printf.print_format "phase {}: {}\n", %phase : index, %total : index
  }
  memref.store %c0, %tally[] : memref<index>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 5 : index
  %closed = arith.constant 0 : i32
  spmd.init()
  %world = spmd.commWorld()
  %arrived = par.newEvent(%closed)
  %gates = memref.alloca() : !gates
  scf.for %t = %c0 to %threads step %c1 {
    %gate = par.newEvent(%closed)
    memref.store %gate, %gates[%t] : !gates
  }
  %tally = memref.alloca() : memref<index>
  memref.store %c0, %tally[] : memref<index>

  par.barrier {
    scf.for %t = %c0 to %threads step %c1 {
      par.spawn {
        %phases = arith.addi %t, %c1 : index
        %gate = memref.load %gates[%t] : !gates
        scf.for %phase = %c0 to %phases step %c1 {
          par.atomic "tally" {
            %old = memref.load %tally[] : memref<index>
            %new = arith.addi %old, %phases : index
            memref.store %new, %tally[] : memref<index>
          }
          par.signal(%arrived)
          par.wait(%gate)
        }
      }
    }
    scf.for %phase = %c0 to %threads step %c1 {
      scf.for %member = %phase to %threads step %c1 {
        par.wait(%arrived)
      }
      func.call @end_phase(%world, %phase, %tally) : (!spmd.comm, index, memref<index>) -> ()
      scf.for %member = %phase to %threads step %c1 {
        %gate = memref.load %gates[%member] : !gates
        par.signal(%gate)
      }
    }
  }

  scf.for %t = %c0 to %threads step %c1 {
    %gate = memref.load %gates[%t] : !gates
    par.freeEvent(%gate)
  }
  par.freeEvent(%arrived)
  spmd.finalize()
  return
}
