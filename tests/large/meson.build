test(
  'findings with one cause',
  python,
  args: [files('../analyses/run_cases.py'), prove, files('causes.mlir')],
  suite: 'analyses',
)

# Idioms of large programs, in the form of those in tests/idioms.
if not has_importer
  subdir_done()
endif

foreach name : ['options', 'records']
  test(
    'idioms ' + name,
    python,
    args: [files('../idioms/run_cases.py'), spmd_verify, prove, importer, files(name + '.c')],
    suite: 'idioms',
    timeout: 300,
  )
endforeach
