# MPICH spins while it waits, so it gets few cases and few processes.
foreach name, arguments : {
  'each target': ['mpi', 'shmem', 'nccl', 'shmem-basic'],
  'two models': ['mpi', 'mpich', 'mpi-shmem', '--models=2', '--size=0.15', '--seed=2', '-n2', '-n3'],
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
