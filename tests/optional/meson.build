# The feature options of the tests. A driver looks for what it needs when it runs, and skips without
# it. So a disabled feature is hidden from the tests, which then see a machine that lacks it.

# The programs that `enabled` insists on, and patterns for those that `disabled` hides.
optional_programs = {
  'importer': [[], ['spmd-import']],
  'mpi': [['mpicc', 'mpiexec'], ['mpi*']],
  'mpich': [['mpicc.mpich', 'mpiexec.mpich'], ['*.mpich']],
  'shmem': [['oshcc', 'oshrun'], ['osh*']],
  'nccl': [[], ['nvcc']],
  'simgrid': [['smpicc', 'smpirun'], ['smpi*']],
  'mlir': [['mlir-opt-22'], ['mlir-opt*']],
  'graphviz': [['dot'], ['dot']],
  'clang': [['clang'], ['clang', 'clang-[0-9]*']],
  'shells': [['bash', 'zsh', 'fish'], ['zsh', 'fish']],
  'man': [['man'], ['man']],
}

hidden = []
foreach feature, programs : optional_programs
  if get_option(feature).disabled()
    foreach pattern : programs[1]
      hidden += '--program=' + pattern
    endforeach
  elif get_option(feature).enabled()
    foreach program : programs[0]
      find_program(program)
    endforeach
  endif
endforeach

runtime_mpi = dependency('mpi', language: 'c', required: get_option('mpi'))
starpu = dependency('starpumpi-1.3', required: get_option('starpu'))
dependency('openblas', required: get_option('openblas'))
foreach feature, package : {'starpu': 'starpumpi-1.3', 'openblas': 'openblas'}
  if get_option(feature).disabled()
    hidden += '--package=' + package
  endif
endforeach

if get_option('nccl').enabled()
  read_cuda_home = 'import os; print(os.environ.get("CUDA_HOME") or "/usr/local/cuda")'
  cuda_home = run_command(python, '-c', read_cuda_home, check: true).stdout().strip()
  cc.has_header('nccl.h', args: ['-isystem', cuda_home / 'include'], required: true)
endif

if hidden.length() > 0
  settings = run_command(
    python,
    files('hide.py'),
    meson.current_build_dir() / 'hidden',
    hidden,
    check: true,
  )
  add_test_setup('hiding', env: settings.stdout().strip().split('\n'), is_default: true)
endif
