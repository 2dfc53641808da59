foreach cases : ['shape', 'refusals', 'semantics', 'mpi', 'models', 'composed']
  test(
    'lowering of ' + cases,
    python,
    args: [files('check_cases.py', cases + '.mlir'), '--spmdc', spmdc],
    suite: 'lowering',
    timeout: 600,
  )
endforeach

test(
  'lowering of global memory',
  python,
  args: [
    files('check_cases.py', 'global_memory.mlir'),
    ['--spmdc', spmdc, '--needs=oshcc', '--needs=oshrun'],
  ],
  suite: 'lowering',
  timeout: 600,
)

# Puts the run time before the project's compiler warnings and linters.
if runtime_mpi.found()
  static_library(
    'whole-runtime',
    'whole_runtime.c',
    include_directories: internal_includes,
    dependencies: runtime_mpi.as_system(),
  )
endif
