test(
  'what earlier releases promised',
  python,
  args: ['-B', files('check.py'), spmdc, spmd_verify],
  suite: 'compatibility',
)
