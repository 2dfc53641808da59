library_sources += files(
  'context.c',
  'diagnostic.c',
  'map.c',
  'memory.c',
  'side_table.c',
  'symbols.c',
  'text.c',
  'vector.c',
)
