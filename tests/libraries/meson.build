if not has_importer
  subdir_done()
endif

foreach source : ['idioms.c', 'idioms.cpp', 'sizes.cpp']
  test(
    'libraries ' + source,
    python,
    args: [files('run_idioms.py'), spmd_verify, importer, files('idioms' / source)],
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
  test(
    ' '.join(['libraries', program[0]] + program[1]),
    python,
    args: [files('run_programs.py'), spmdc, importer, files('programs' / program[0]), program[1]],
    suite: 'libraries',
    timeout: 300,
  )
endforeach
