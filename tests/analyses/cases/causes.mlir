// Only a program with more than five places in doubt has its findings grouped by cause.

//--- one comparison of the clock is one finding, another is another
func.func private @clock() -> i64
func.func private @is_late(%limit: i64) -> i1 {
  %now = func.call @clock() : () -> i64
  %late = arith.cmpi sgt, %now, %limit : i64
  return %late : i1
}
// main
%is1 = arith.cmpi eq, %rank, %k1 : i32
scf.if %is1 { spmd.barrier(%world) } // finds: collective-order
%dup1 = spmd.commDup(%world)
%is2 = arith.cmpi eq, %rank, %k2 : i32
scf.if %is2 { spmd.barrier(%world) } // finds: collective-order
%dup2 = spmd.commDup(%world)
%is3 = arith.cmpi eq, %rank, %k3 : i32
scf.if %is3 { spmd.barrier(%world) } // finds: collective-order
%dup3 = spmd.commDup(%world)
%is4 = arith.cmpi eq, %rank, %k4 : i32
scf.if %is4 { spmd.barrier(%world) } // finds: collective-order
%dup4 = spmd.commDup(%world)
%late1 = func.call @is_late(%n1) : (i64) -> i1
scf.if %late1 { spmd.barrier(%world) } // finds: collective-order
%dup5 = spmd.commDup(%world)
%late2 = func.call @is_late(%n2) : (i64) -> i1
scf.if %late2 { spmd.barrier(%world) } // notes: for the same reason
%dup6 = spmd.commDup(%world)
%now = func.call @clock() : () -> i64
%late3 = arith.cmpi sgt, %now, %n3 : i64
scf.if %late3 { spmd.barrier(%world) } // finds: collective-order

//--- tests of one offset are one finding, tests of the rank are not
// main
%is1 = arith.cmpi eq, %rank, %k1 : i32
scf.if %is1 { spmd.barrier(%world) } // finds: collective-order
%dup1 = spmd.commDup(%world)
%is2 = arith.cmpi eq, %rank, %k2 : i32
scf.if %is2 { spmd.barrier(%world) } // finds: collective-order
%dup2 = spmd.commDup(%world)
%is3 = arith.cmpi eq, %rank, %k3 : i32
scf.if %is3 { spmd.barrier(%world) } // finds: collective-order
%dup3 = spmd.commDup(%world)
%is4 = arith.cmpi eq, %rank, %k4 : i32
scf.if %is4 { spmd.barrier(%world) } // finds: collective-order
%dup4 = spmd.commDup(%world)
%offset = arith.muli %rank, %argc : i32
%far = arith.cmpi sgt, %offset, %k5 : i32
scf.if %far { spmd.barrier(%world) } // finds: collective-order
%dup5 = spmd.commDup(%world)
%farther = arith.cmpi sgt, %offset, %k9 : i32
scf.if %farther { spmd.barrier(%world) } // notes: for the same reason
