library_sources += files(
  'footprint.c',
  'kernels.c',
  'uses.c',
)
