library_sources += files(
  'context.c',
  'diagnostic.c',
  'map.c',
  'memory.c',
  'symbols.c',
  'text.c',
  'vector.c',
)
