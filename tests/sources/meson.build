source_tests = {'C cases keep their output': [files('compare_output.py'), '--spmdc', spmdc]}
foreach header : ['openmpi', 'mpich', 'shmem', 'nccl']
  source_tests += {
    f'verdicts of C cases with @header@': [files('check_verdicts.py'), spmd_verify, header],
  }
endforeach

foreach name, arguments : source_tests
  is_off = not has_importer or (name.endswith('nccl') and get_option('nccl').disabled())
  test(
    name,
    python,
    args: is_off ? report_skip : ['-B', arguments],
    depends: importer,
    suite: 'sources',
    timeout: 600,
  )
endforeach
