library_sources += files(
  'affine.c',
  'dependences.c',
  'effects.c',
  'emit.c',
  'loops.c',
  'nest.c',
  'optimiser.c',
  'overlap.c',
  'plan.c',
  'strip_mine.c',
  'unroll.c',
  'vectorise.c',
)
