test(
  'errors',
  python,
  args: [check_text, 'errors', spmdc, files('errors.txt')],
  suite: 'dialect',
  timeout: 120,
)

foreach check : ['enumerations', 'findings']
  test(
    check,
    python,
    args: [files('check_dialect.py'), check, spmdc, spmd_verify],
    suite: 'dialect',
  )
endforeach

foreach library : ['openmpi', 'mpich']
  test(
    'derived datatypes on ' + library,
    python,
    args: [files('run_datatypes.py'), library],
    suite: ['dialect', 'runtime'],
    timeout: 900,
  )
endforeach

# The test builds this with each library's own compiler. Here it meets the warnings and linters.
if runtime_mpi.found()
  static_library(
    'datatypes',
    'datatypes.c',
    include_directories: internal_includes,
    dependencies: runtime_mpi.as_system(),
  )
endif
