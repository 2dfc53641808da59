foreach name : ['externals', 'linear']
  unit = executable('test_' + name, f'test_@name@.c', dependencies: [internal_dependency, cmocka])
  test(name, unit, suite: 'analyses')
endforeach

prove = executable('prove', 'prove.c', dependencies: internal_dependency)

foreach name : ['calls', 'causes', 'communicators', 'conditions', 'loops', 'memory', 'tasks', 'threads']
  cases = files('run_cases.py', f'cases/@name@.mlir')
  test(f'proof of @name@', python, args: [cases[0], prove, cases[1]], suite: 'analyses', timeout: 120)
endforeach
test(
  'proof of large shapes',
  python,
  args: [files('run_shapes.py'), prove],
  suite: 'analyses',
  timeout: 600,
)
test(
  'check of large shapes',
  python,
  args: [files('run_growth.py'), spmd_verify],
  suite: 'analyses',
  timeout: 600,
)

foreach name : ['kinds', 'more-kinds']
  test(name, python, args: [files('run_kinds.py'), spmdc, files(name + '.mlir')], suite: 'analyses')
endforeach
