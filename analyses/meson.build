library_sources += files(
  'findings.c',
)
