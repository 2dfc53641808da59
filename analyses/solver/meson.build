library_sources += files(
  'formula.c',
  'linear.c',
  'solver.c',
)
