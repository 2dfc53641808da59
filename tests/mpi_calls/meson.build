foreach name : [
  'annotations',
  'kept',
  'polygeist',
  'refuse-no-abi',
  'refuse-other-abi',
  'refuse-unnamed-annotation',
  'refuse-unsized-handle',
]
  test(
    name,
    python,
    args: [files('../transforms/run_case.py'), spmdc, files('cases' / name + '.mlir')],
    suite: 'mpi_calls',
  )
endforeach

test(
  'rows take arguments of any type',
  python,
  args: ['-B', files('check_rows.py'), spmdc, 'odd'],
  suite: 'mpi_calls',
  timeout: 600,
)

foreach header : ['openmpi', 'mpich']
  foreach name, arguments : {
    'rows fit': [files('check_rows.py'), spmdc],
    'faults are found': [files('check_faults.py'), spmdc, spmd_verify],
    'output is kept': [files('compare_output.py'), '--spmdc', spmdc],
  }
    test(
      f'@name@ with @header@',
      python,
      args: has_importer ? ['-B', arguments, header] : report_skip,
      depends: importer,
      suite: 'mpi_calls',
      timeout: 600,
    )
  endforeach
endforeach
