foreach name : ['pipeline', 'build', 'run', 'memory', 'adoption']
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    'fixture.c',
    dependencies: [spmd_dep, cmocka],
  )
  test('api ' + name, program, suite: 'api', timeout: 120)
endforeach

if add_languages('cpp', required: get_option('cxx'), native: false)
  program = executable(
    'test_cxx',
    'test_cxx.cpp',
    dependencies: spmd_dep,
    override_options: ['cpp_std=c++11', 'warning_level=3'],
  )
  test('api from C++', program, suite: 'api')
else
  test('api from C++', python, args: report_skip, suite: 'api')
endif

test(
  'exported names',
  python,
  args: [
    files('check_exports.py', '../../include/spmd/spmd.h'),
    libspmd.get_shared_lib(),
    libspmd.get_static_lib(),
  ],
  suite: 'api',
)
