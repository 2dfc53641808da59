# A strict CUDA and NCCL on the CPU: `CUDA_HOME=<nccl_stand_in_home> spmdc run --target=nccl`.
nccl_stand_in_home = meson.current_build_dir() / 'cuda-home'
nccl_stand_in = []
stand_in_compiler = find_program('mpicc', required: get_option('mpi'))
if stand_in_compiler.found()
  nccl_stand_in += custom_target(
    'nccl-stand-in',
    output: 'stand-in.stamp',
    command: [python, files('build_stand_in.py'), stand_in_compiler, nccl_stand_in_home, '@OUTPUT@'],
    depend_files: files(
      'stand_in/cuda.c',
      'stand_in/cuda_runtime_api.h',
      'stand_in/device.h',
      'stand_in/nccl.c',
      'stand_in/nccl.h',
    ),
    build_by_default: true,
  )
endif

# Compiled here only for the project's warnings and its linter.
if runtime_mpi.found()
  static_library(
    'nccl-checked',
    'misuse.c',
    'stand_in/cuda.c',
    'stand_in/nccl.c',
    'whole_runtime.c',
    c_args: '-D_DEFAULT_SOURCE',
    include_directories: include_directories('../..', 'stand_in'),
    dependencies: runtime_mpi.as_system(),
  )
endif

nccl_test_arguments = ['--spmdc', spmdc]
if stand_in_compiler.found()
  nccl_test_arguments += ['--nccl-home', nccl_stand_in_home]
endif
foreach name, tests : {
  'nccl target': 'Target',
  'nccl errors': 'Errors',
  'nccl stand-in is strict': 'StandIn',
  'nccl links against the real library': 'RealLibrary',
}
  is_off = tests == 'RealLibrary' and get_option('nccl').disabled()
  test(
    name,
    python,
    args: is_off ? report_skip : [files('test_nccl.py'), tests, nccl_test_arguments],
    env: {'PYTHONPATH': meson.current_source_dir() / '..' / 'launch'},
    depends: nccl_stand_in,
    suite: tests in ['StandIn', 'RealLibrary'] ? ['nccl', 'runtime'] : 'nccl',
    timeout: 900,
  )
endforeach
