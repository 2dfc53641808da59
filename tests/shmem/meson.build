foreach cases : ['placement', 'refusals', 'hybrids']
  test(
    'shmem ' + cases,
    python,
    args: [
      files('../lowering/check_cases.py', cases + '.mlir'),
      ['--spmdc', spmdc, '--needs=oshcc', '--needs=oshrun'],
    ],
    suite: 'shmem',
    timeout: 600,
  )
endforeach

foreach setting : ['default', 'basic', 'tcp', 'teams', 'small heap']
  test(
    'shmem run time, ' + setting,
    python,
    args: [files('run_exercise.py'), setting],
    suite: ['shmem', 'runtime'],
    timeout: 900,
  )
endforeach

# Puts the run time before the project's compiler warnings and linters.
if runtime_mpi.found() and meson.get_compiler('c').has_header('shmem.h', dependencies: runtime_mpi)
  static_library(
    'shmem-exercise',
    'exercise.c',
    include_directories: internal_includes,
    dependencies: runtime_mpi.as_system(),
  )
endif
