library_sources += custom_target(
  'grammar',
  input: 'grammar.y',
  output: ['grammar.c', 'grammar.h'],
  command: [find_program('bison'), '-Wall', '--defines=@OUTPUT1@', '-o', '@OUTPUT0@', '@INPUT@'],
)

library_sources += files(
  'attributes.c',
  'completion.c',
  'dense.c',
  'errors.c',
  'forms.c',
  'literals.c',
  'locations.c',
  'modifiers.c',
  'mpi_forms.c',
  'names.c',
  'opaque.c',
  'operations.c',
  'parse.c',
  'precedents.c',
  'recycle.c',
  'task_forms.c',
  'tokens.c',
  'types.c',
  'words.c',
)
