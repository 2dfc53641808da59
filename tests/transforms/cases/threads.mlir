// passes: promote,multi-value,execution-kind
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  spmd.init()
  %world = spmd.commWorld()
  %rank = spmd.getRankInComm(%world)
  %is_root = arith.cmpi eq, %rank, %zero : i32
  %shared = memref.alloca() : memref<i32>
  memref.store %zero, %shared[] : memref<i32>
  par.barrier {
    par.spawn {
      %own = memref.alloca() : memref<i32>
      memref.store %one, %own[] : memref<i32>
      %kept = memref.load %own[] : memref<i32>
      par.atomic "shared" {
        memref.store %kept, %shared[] : memref<i32>
      }
    }
    %early = memref.load %shared[] : memref<i32>
    %is_early = arith.cmpi eq, %early, %zero : i32
    scf.if %is_early {
      printf.print_format "early\n"
    }
  }
  %late = memref.load %shared[] : memref<i32>
  %is_done = arith.cmpi eq, %late, %one : i32
  scf.if %is_done {
    par.sections {
      scf.if %is_root {
        printf.print_format "root\n"
      }
    }
  }
  spmd.finalize()
  return
}
