test(
  'parser',
  executable('test_parser', 'test_parser.c', dependencies: [cmocka, internal_dependency]),
  suite: 'text',
)

check_text = files('check_text.py')

foreach name : ['generic', 'locations', 'mpi_without_comm', 'short_form']
  test(
    'print-' + name,
    python,
    args: [check_text, 'print', spmdc, files(name + '.mlir', name + '.expected')],
    suite: 'text',
  )
endforeach

foreach name : ['generic', 'locations', 'mpi_without_comm', 'par', 'short_form', 'spmd', 'standard', 'task']
  test(
    'round-trip-' + name,
    python,
    args: [check_text, 'round-trip', spmdc, files(name + '.mlir')],
    suite: 'text',
  )
endforeach

foreach name : ['generic', 'locations', 'standard']
  test(
    'mlir-opt-' + name,
    python,
    args: [check_text, 'mlir-opt', spmdc, files(name + '.mlir')],
    suite: 'text',
  )
endforeach

foreach name : ['generic', 'locations', 'par', 'repeats', 'short_form', 'spmd', 'standard']
  test(
    'repeats-' + name,
    python,
    args: [check_text, 'repeats', spmdc, files(name + '.mlir')],
    suite: 'text',
  )
endforeach

test('depth', python, args: [check_text, 'depth', spmdc], suite: 'text')
test('editors', python, args: [check_text, 'editors', spmdc, files('standard.mlir')], suite: 'text')
test('large-file', python, args: [check_text, 'large-file', spmdc], suite: 'text', timeout: 120)

test(
  'every-operation',
  python,
  args: [check_text, 'coverage', spmdc, files('../../ir/ops.def', 'standard.mlir', 'spmd.mlir', 'par.mlir', 'task.mlir')],
  suite: 'text',
)
test(
  'syntax-errors',
  python,
  args: [check_text, 'errors', spmdc, files('errors.txt')],
  suite: 'text',
  timeout: 120,
)
