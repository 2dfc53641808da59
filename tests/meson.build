# Without cmocka, the disabler drops every target and test that uses it.
cmocka = dependency('cmocka', required: get_option('tests'), disabler: true)
report_skip = ['-c', 'raise SystemExit(77)']
if not cmocka.found()
  test('unit tests need cmocka', python, args: report_skip)
endif

subdir('support')
subdir('ir')
subdir('text')
subdir('transforms')
subdir('analyses')
subdir('lowering')
subdir('api')
subdir('tools')
subdir('nccl')
subdir('launch')
subdir('rules')
subdir('programs')
subdir('examples')
subdir('differential')
subdir('shmem')
subdir('dialect')
subdir('property')
