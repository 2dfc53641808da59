# A strict CUDA and NCCL on the CPU: `CUDA_HOME=<nccl_stand_in_home> spmdc run --target=nccl`.
nccl_stand_in_home = meson.current_build_dir() / 'cuda-home'
nccl_stand_in = []
stand_in_compiler = find_program('mpicc', required: false)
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
