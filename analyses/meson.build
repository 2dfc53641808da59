library_sources += files(
  'analysis.c',
  'call_graph.c',
  'execution_kind.c',
  'externals.c',
  'findings.c',
  'names.c',
)

subdir('flow')
subdir('libraries')
subdir('proof')
subdir('solver')
subdir('tasks')
subdir('values')
