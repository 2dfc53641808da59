foreach name : ['dominance', 'evaluate', 'operations', 'print', 'types', 'validate']
  unit = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [cmocka, internal_dependency])
  test(name, unit, suite: 'ir')
endforeach

foreach name : ['arithmetic', 'attributes', 'control', 'memory', 'spmd', 'structure', 'symbols', 'tasks']
  test(
    'invalid ' + name,
    python,
    args: [files('check_diagnostics.py'), spmdc, files('invalid/@0@.mlir'.format(name))],
    suite: 'ir',
  )
endforeach

foreach name : ['custom', 'generic', 'spmd']
  test(
    'printed ' + name,
    python,
    args: [files('check_printed.py'), spmdc, files('printed/@0@.mlir'.format(name))],
    suite: 'ir',
  )
endforeach
