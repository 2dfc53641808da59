transforms_harness = static_library(
  'transforms-harness',
  'harness.c',
  'interpreter.c',
  'random_program.c',
  dependencies: [cmocka, internal_dependency],
)

foreach name : ['large', 'link', 'random']
  test(
    name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      link_with: transforms_harness,
      dependencies: [cmocka, internal_dependency],
    ),
    suite: 'transforms',
    timeout: 120,
  )
endforeach

foreach name : [
  'conditionals',
  'dead-ends',
  'kept-in-memory',
  'loops',
  'multi-value',
  'promoted',
  'refuse-foreign-code',
  'refuse-minloc',
  'refuse-unknown-branch',
  'refuse-unknown-mpi',
  'switches',
  'tasks',
  'tasks-in-the-way',
  'threads',
  'unify',
  'unify-second-model',
]
  test(
    name,
    python,
    args: [files('run_case.py'), spmdc, files('cases' / name + '.mlir')],
    suite: 'transforms',
  )
endforeach
