test(
  'invalid threads',
  python,
  args: [files('../ir/check_diagnostics.py'), spmdc, files('invalid.mlir')],
  suite: 'threads',
)

test(
  'lowering of threads',
  python,
  args: [files('../lowering/check_cases.py', 'lowering.mlir'), '--spmdc', spmdc, '--needs', 'oshcc'],
  env: {'OMP_NUM_THREADS': '1'},
  suite: 'threads',
  timeout: 600,
)

test(
  'a thread level that is not provided',
  python,
  args: [files('../lowering/check_cases.py', 'levels.mlir'), '--spmdc', spmdc, '--needs', 'oshcc'],
  env: {
    'OMP_NUM_THREADS': '2',
    'STRICT_CC_LAST_FLAGS': meson.current_source_dir() / 'single_threaded.c',
  },
  suite: 'threads',
  timeout: 600,
)

test(
  'processes share the cores of their host',
  python,
  args: [files('test_cores.py'), spmdc],
  suite: 'threads',
)

# Elsewhere the number of threads follows from the machine's cores.
foreach threads : ['1', '3']
  test(
    'every operation on @0@ OpenMP threads'.format(threads),
    python,
    args: [files('../programs/run_program.py'), 'threads', '--target', 'mpi', launch_arguments],
    env: {'OMP_NUM_THREADS': threads},
    depends: launch_needs,
    suite: 'threads',
    timeout: 600,
  )
endforeach

foreach target : ['sim', 'mpi', 'shmem']
  test(
    'examples with threads on ' + target,
    python,
    args: [
      files('../examples/run_examples.py'),
      ['phaser', 'hybrid-stencil', '--target', target],
      launch_arguments,
    ],
    env: {'OMP_NUM_THREADS': '2'},
    depends: launch_needs,
    suite: 'threads',
    timeout: 900,
  )
endforeach
