library_sources += files(
  'attribute.c',
  'builder.c',
  'evaluate.c',
  'ir.c',
  'op_table.c',
  'query.c',
  'spmd_ops.c',
  'type.c',
)
