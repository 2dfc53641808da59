# MPICH spins while it waits, so it gets few cases and few processes.
smaller_run = ['--models=2', '--size=0.15', '--seed=2', '-n2', '-n3']
foreach name, arguments : {
  'each target': ['sim', 'mpi', 'shmem', 'nccl', 'shmem-basic'],
  'two models': ['sim', 'mpich', 'mpi-shmem'] + smaller_run,
}
  test(
    'differential on ' + name,
    python,
    args: [files('compare_targets.py'), arguments, launch_arguments],
    depends: launch_needs,
    suite: 'differential',
    priority: 1,
    timeout: 1800,
  )
endforeach
