# Programs that are large in one way, and the limits on input.
on_stack = executable('on_stack', 'on_stack.c', dependencies: [spmd_dep, dependency('threads')])
test(
  'counts',
  executable('test_counts', 'test_counts.c', dependencies: [internal_dependency, cmocka]),
  suite: 'scaling',
)

foreach name, arguments : {
  'nesting on a small stack': [files('run_stack.py'), on_stack],
  'limits of the tools': [files('run_limits.py'), spmdc, spmd_verify],
  'shapes in IR': [files('run_shapes.py'), spmdc, spmd_verify, 'ir'],
  'shapes in C': has_importer ? [files('run_shapes.py'), spmdc, spmd_verify, 'c'] : report_skip,
  'deep conditionals in C': [files('run_deep_code.py'), '--spmdc', spmdc],
}
  test(name, python, args: arguments, suite: 'scaling', timeout: 300)
endforeach
