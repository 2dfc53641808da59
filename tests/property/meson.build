test(
  'verdicts agree with the oracle',
  python,
  args: [files('check_verdicts.py'), spmd_verify, prove, '--count=200'],
  suite: 'property',
  timeout: 600,
)

test('the oracle judges known programs', python, args: files('test_oracle.py'), suite: 'property')
