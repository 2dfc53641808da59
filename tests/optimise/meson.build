test(
  'hazards',
  python,
  args: [files('test_hazards.py'), spmdc],
  suite: 'optimise',
  timeout: 300,
)

foreach name, arguments : {
  'the simulator': ['sim', '--seeds=4', '--loops=100'],
  'the libraries': ['shmem', 'mpi', '--seeds=1', '--loops=25'],
}
  test(
    'random loops, ' + name,
    python,
    args: [files('compare_passes.py'), arguments, launch_arguments],
    depends: launch_needs,
    suite: 'optimise',
    timeout: 600,
  )
endforeach

in_c = [files('compare_passes.py'), 'sim', 'shmem', '--language=c', '--loops=60', launch_arguments]
test(
  'random loops in C',
  python,
  args: has_importer ? in_c : report_skip,
  depends: [importer, launch_needs],
  suite: 'optimise',
  timeout: 600,
)
