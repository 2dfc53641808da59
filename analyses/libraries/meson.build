library_sources += files(
  'arguments.c',
  'callbacks.c',
  'cxx_objects.c',
  'parsing.c',
  'reach.c',
  'strings.c',
)
