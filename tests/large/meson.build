# Idioms of large programs, in the form of those in tests/idioms.
if not has_importer
  subdir_done()
endif

foreach name : ['options']
  test(
    'idioms ' + name,
    python,
    args: [files('../idioms/run_cases.py'), spmd_verify, prove, importer, files(name + '.c')],
    suite: 'idioms',
    timeout: 300,
  )
endforeach
