library_sources += files(
  'agreement.c',
  'causes.c',
  'equivalence.c',
  'explain.c',
  'match.c',
  'null_comms.c',
  'places.c',
  'proof.c',
)
