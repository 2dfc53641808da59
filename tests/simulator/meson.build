foreach name : ['library', 'inputs', 'memory']
  test(
    'simulator ' + name,
    python,
    args: ['-B', files('test_@0@.py'.format(name)), spmdc, spmd_verify],
    suite: 'simulator',
    timeout: 300,
  )
endforeach

test(
  'simulator threads',
  python,
  args: ['-B', files('run_threads.py'), spmdc, files('threads.mlir')],
  suite: 'simulator',
  timeout: 300,
)

test(
  'simulator tasks',
  python,
  args: ['-B', files('run_tasks.py'), spmdc, spmd_verify, files('tasks.mlir')],
  suite: 'simulator',
  timeout: 300,
)

test(
  'simulator algebra',
  python,
  args: get_option('openblas').disabled() ? report_skip : ['-B', files('test_algebra.py'), spmdc],
  suite: 'simulator',
  timeout: 300,
)
