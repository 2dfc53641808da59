source_tests = {'C cases keep their output': [files('compare_output.py'), '--spmdc', spmdc]}
foreach header : ['openmpi', 'mpich', 'shmem', 'nccl']
  source_tests += {
    f'verdicts of C cases with @header@': [files('check_verdicts.py'), spmd_verify, header],
  }
endforeach

foreach name, arguments : source_tests
  test(
    name,
    python,
    args: has_importer ? ['-B', arguments] : report_skip,
    depends: importer,
    suite: 'sources',
    timeout: 600,
  )
endforeach
