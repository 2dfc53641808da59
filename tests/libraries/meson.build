foreach source : ['idioms.c', 'idioms.cpp', 'sizes.cpp']
  arguments = [files('run_idioms.py'), spmd_verify, importer, files('idioms' / source)]
  test(
    'libraries ' + source,
    python,
    args: has_importer ? arguments : report_skip,
    suite: 'libraries',
    timeout: 300,
  )
endforeach

library_programs = [
  ['callbacks.c', []],
  ['containers.cpp', []],
  ['files.c', []],
  ['options.c', []],
  ['strings.cpp', ['-std=c++17']],
  ['strings.cpp', ['-std=c++20']],
  ['threads.c', ['-fopenmp']],
]
foreach program : library_programs
  arguments = [files('run_programs.py'), spmdc, importer, files('programs' / program[0]), program[1]]
  test(
    ' '.join(['libraries', program[0]] + program[1]),
    python,
    args: has_importer ? arguments : report_skip,
    suite: 'libraries',
    timeout: 300,
  )
endforeach
