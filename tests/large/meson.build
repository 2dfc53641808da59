test(
  'findings with one cause',
  python,
  args: [files('../analyses/run_cases.py'), prove, files('causes.mlir')],
  suite: 'analyses',
)

# Idioms of large programs, in the form of those in tests/idioms.
foreach name : ['options', 'records']
  arguments = [files('../idioms/run_cases.py'), spmd_verify, prove, importer, files(name + '.c')]
  test(
    'idioms ' + name,
    python,
    args: has_importer ? arguments : report_skip,
    suite: 'idioms',
    timeout: 300,
  )
endforeach
