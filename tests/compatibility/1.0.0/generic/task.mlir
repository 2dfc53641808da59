"builtin.module"() ({
  "func.func"() <{function_type = (index, index, i32) -> i32, sym_name = "row_owner", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x?xf64>) -> (), sym_name = "zero", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x?xf64>, memref<?x?xf64>) -> (), sym_name = "add", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{function_type = (f64, memref<?x?xf64>, !llvm.ptr, memref<?xi32>) -> (), sym_name = "kernel", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{function_type = (!spmd.comm, index, index, i32, f64, memref<4x4xf64>) -> i32, sym_name = "every"}> ({
  ^bb0(%comm: !spmd.comm, %n: index, %i: index, %rank: i32, %x: f64, %copy: memref<4x4xf64>):
    %a = "task.create"(%comm, %n, %n, %i, %i, %i, %i) <{operandSegmentSizes = array<i32: 5, 2>, tree = "chain"}> : (!spmd.comm, index, index, index, index, index, index) -> !task.matrix<f64>
    %b = "task.create"(%comm, %n, %n, %i, %i, %rank) <{operandSegmentSizes = array<i32: 5, 1>, owner = @row_owner}> : (!spmd.comm, index, index, index, index, i32) -> !task.matrix<f64>
    %v = "task.create"(%comm, %n, %i, %i) <{operandSegmentSizes = array<i32: 3, 1>}> : (!spmd.comm, index, index, index) -> !task.vector<i32>
    "task.reduction"(%b) <{combine = @add, init = @zero}> : (!task.matrix<f64>) -> ()
    "task.submit"(%x, %a, %i, %n, %b, %i, %i, %v, %i, %rank) <{kernel = @kernel, modes = array<i32: 0, 1, 5, 4>}> {note} : (f64, !task.matrix<f64>, index, index, !task.matrix<f64>, index, index, !task.vector<i32>, index, i32) -> ()
    "task.submit"(%a, %i, %i, %b, %i, %i) <{kernel = @add, modes = array<i32: 3, 2>}> : (!task.matrix<f64>, index, index, !task.matrix<f64>, index, index) -> ()
    %owner = "task.owner"(%v, %i) : (!task.vector<i32>, index) -> i32
    "task.fetch"(%a, %i, %i, %copy) : (!task.matrix<f64>, index, index, memref<4x4xf64>) -> ()
    "task.wait"(%a) : (!task.matrix<f64>) -> ()
    "task.free"(%v) : (!task.vector<i32>) -> ()
    "func.return"(%owner) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
