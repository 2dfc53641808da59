library_sources += files(
  'formats.c',
  'library.c',
  'mathematics.c',
  'numbers.c',
  'random.c',
  'strings.c',
  'system.c',
)
