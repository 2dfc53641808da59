foreach cases : ['shape', 'refusals', 'semantics', 'mpi', 'models']
  test(
    'lowering: ' + cases,
    python,
    args: [files('check_cases.py', cases + '.mlir'), '--spmdc', spmdc],
    suite: 'lowering',
    timeout: 600,
  )
endforeach

# The programs of ../programs run on the default MPI. These run the same C on MPICH.
foreach name : ['collectives', 'messages', 'communicators']
  if find_program('mpicc.mpich', required: false).found()
    arguments = [files('../programs/run_program.py'), name, '--spmdc', spmdc, '-n', '3']
  else
    arguments = report_skip
  endif
  test(
    name + ' on MPICH',
    python,
    args: arguments,
    env: {'SPMD_MPICC': 'mpicc.mpich'},
    suite: 'lowering',
    timeout: 600,
  )
endforeach

# Puts the run time before the project's compiler warnings and linters.
runtime_mpi = dependency('mpi', language: 'c', required: false)
if runtime_mpi.found()
  static_library(
    'whole-runtime',
    'whole_runtime.c',
    include_directories: internal_includes,
    dependencies: runtime_mpi.as_system(),
  )
endif
