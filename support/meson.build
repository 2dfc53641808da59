library_sources += files(
  'context.c',
  'diagnostic.c',
  'map.c',
  'memory.c',
  'text.c',
  'vector.c',
)
