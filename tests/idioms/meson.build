idiom_runs = [
  ['annotations', []],
  ['applications', []],
  ['communicators', []],
  ['communicators', ['--mpicc=mpicc.mpich']],
  ['control', []],
  ['data', []],
  ['datatypes', []],
  ['fills', []],
  ['groups', []],
  ['heap', []],
  ['nulls', []],
  ['options', []],
  ['outside', ['--without-witness']],
  ['packing', []],
  ['pointers', []],
  ['records', []],
  ['representations', ['--without-witness']],
  ['roots', []],
  ['strings', []],
  ['structs', []],
]
foreach run : idiom_runs
  arguments = [files('run_cases.py'), spmd_verify, prove, importer, files(run[0] + '.c'), run[1]]
  test(
    ' '.join(['idioms', run[0]] + run[1]),
    python,
    args: has_importer ? arguments : report_skip,
    suite: 'idioms',
    timeout: 300,
  )
endforeach
