test(
  'errors',
  python,
  args: [check_text, 'errors', spmdc, files('errors.txt')],
  suite: 'dialect',
  timeout: 120,
)
