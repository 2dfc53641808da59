jobs = static_library('jobs', 'jobs.c', link_with: fuzzing, dependencies: internal_dependency)

# Its own copy of the arenas takes the place of the library's, and passes on every request.
program = executable(
  'test_allocations',
  'test_allocations.c',
  '../../support/memory.c',
  c_args: '-DSPMD_LARGE_BLOCK=1',
  link_with: jobs,
  dependencies: internal_dependency,
)
test(
  'each allocation can fail',
  program,
  args: get_option('b_sanitize') == 'none' ? [] : '--hasty',
  workdir: meson.project_source_root(),
  suite: 'robustness',
  timeout: 120,
)

program = executable(
  'test_threads',
  'test_threads.c',
  link_with: jobs,
  dependencies: [internal_dependency, dependency('threads')],
)
test(
  'two contexts in two threads',
  program,
  workdir: meson.project_source_root(),
  suite: ['robustness', 'races'],
)
if get_option('b_sanitize') == 'thread'
  test(
    'a shared context is a race',
    program,
    args: '--share',
    should_fail: true,
    workdir: meson.project_source_root(),
    suite: ['robustness', 'races'],
  )
endif
