library_sources += files(
  'externals.c',
  'findings.c',
)
