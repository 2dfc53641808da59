run_calls = ['-B', files('run_program.py'), launch_arguments]
test(
  'remote writes in the simulator',
  python,
  args: [run_calls, 'none', 'remote.mlir', '--processes=2'],
  suite: 'shmem_calls',
)
test(
  'names of SHMEM and NCCL calls',
  python,
  args: ['-B', files('test_names.py'), spmdc],
  suite: 'shmem_calls',
  timeout: 120,
)

compiled = ['--target=mpi', '--target=shmem']
# With --native the library confirms the expected lines. The others are model-labelled.
call_tests = {
  'access': [run_calls, 'shmem', 'access.c', '--native', compiled, '--target=mpich'],
  'synchronisation': [run_calls, 'shmem', 'synchronisation.c', '--native', compiled],
  'widths': [run_calls, 'shmem', 'widths.c', compiled],
  'active sets': [run_calls, 'shmem', 'active_sets.c', '--native'],
  'teams': [run_calls, 'shmem-1.5', 'teams.c', '--target=shmem'],
  'signals': [run_calls, 'shmem-1.5', 'signals.c', compiled],
  'nccl': [run_calls, 'nccl', 'nccl.c', '--native'],
  'averages': [run_calls, 'nccl', 'averages.c'],
  'faults': ['-B', files('test_faults.py'), spmd_verify],
}

foreach name, arguments : call_tests
  test(
    'SHMEM and NCCL calls, ' + name,
    python,
    args: has_importer ? arguments : report_skip,
    depends: [importer, launch_needs],
    suite: 'shmem_calls',
    timeout: 300,
  )
endforeach
