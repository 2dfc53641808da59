fuzzing = static_library(
  'fuzzing',
  'dictionary.c',
  'mutate_module.c',
  'mutate_text.c',
  'targets.c',
  'text.c',
  dependencies: internal_dependency,
)

# `./dev fuzz` makes such a build. Others only compile the entry points, for warnings and linters.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  foreach name, is_pipeline : {'read': 0, 'pipeline': 1}
    executable(
      'fuzz-' + name,
      'fuzzer.c',
      c_args: '-DFUZZES_PIPELINE=@0@'.format(is_pipeline),
      link_args: '-fsanitize=fuzzer',
      link_with: fuzzing,
      dependencies: internal_dependency,
    )
  endforeach
else
  static_library('fuzzer', 'fuzzer.c', c_args: '-DFUZZES_PIPELINE=1', dependencies: internal_dependency)
endif

replay = executable('replay', 'replay.c', link_with: fuzzing, dependencies: internal_dependency)
test('replay of what fuzzers found', replay, args: files('found.mlir'), suite: 'fuzz', timeout: 120)
if get_option('tools')
  test(
    'outcomes of what fuzzers found',
    python,
    args: [files('check_found.py'), spmdc, spmd_verify, files('found.mlir')],
    suite: 'fuzz',
    timeout: 120,
  )
endif
