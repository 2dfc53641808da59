test(
  'random task programs print on StarPU what the simulator does',
  python,
  args: [files('compare_random.py'), '1', '2', launch_arguments],
  depends: launch_needs,
  suite: 'tasks',
  timeout: 600,
)

test(
  'the starpu target stops on bad arguments and leaves nothing behind',
  python,
  args: [files('test_target.py'), launch_arguments],
  depends: launch_needs,
  suite: ['tasks', 'runtime'],
  timeout: 600,
)

# Puts the run time before the project's compiler warnings and linters.
if starpu.found() and runtime_mpi.found()
  static_library(
    'whole-starpu-runtime',
    'whole_runtime.c',
    c_args: '-D_GNU_SOURCE',
    include_directories: internal_includes,
    dependencies: [starpu.as_system(), runtime_mpi.as_system()],
  )
endif
