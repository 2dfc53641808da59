# The examples on each configuration of tests/launch/launch.py.
short_examples = ['ring', 'strided']
all_examples = short_examples + ['hello', 'heat', 'cg']
one_sided = ['bucket-sort', 'put-loop']
foreach target, names : {
  'sim': all_examples + ['bucket-sort'],
  'mpi': all_examples + one_sided,
  'mpich': short_examples + ['heat', 'bucket-sort'],
  'shmem': all_examples + one_sided,
  'nccl': all_examples,
  'shmem-basic': short_examples,
  'mpi-shmem': short_examples,
}
  test(
    'examples on ' + target,
    python,
    args: [files('run_examples.py'), names, '--target', target, launch_arguments],
    depends: launch_needs,
    suite: target in ['mpich', 'shmem-basic'] ? ['examples', 'runtime'] : 'examples',
    timeout: 900,
  )
endforeach

foreach target : ['mpi', 'shmem']
  test(
    'put-loop at -O0 on ' + target,
    python,
    args: [files('run_examples.py'), 'put-loop', '-O0', '--target', target, launch_arguments],
    depends: launch_needs,
    suite: 'examples',
    timeout: 900,
  )
endforeach

foreach name : ['heat', 'cg', 'bucket-sort']
  test(name + ' is verified', spmd_verify,
       args: ['check', files('../../examples' / name + '.mlir')], suite: 'examples', timeout: 120)
endforeach

test(
  'heat on 256 ranks of SimGrid',
  python,
  args: [files('run_simgrid.py'), spmdc, files('../../examples/heat.mlir')],
  suite: ['examples', 'runtime'],
  timeout: 900,
)
