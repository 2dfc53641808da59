foreach name, cases : {'task examples': 'Examples', 'traffic of tasks': 'Traffic'}
  test(
    name + ' on starpu',
    python,
    args: [files('test_task_examples.py'), cases, '--target=starpu', launch_arguments],
    depends: launch_needs,
    suite: ['task_examples', 'runtime'],
    timeout: 900,
  )
endforeach

test(
  'task examples on sim',
  python,
  args: [files('test_task_examples.py'), 'Simulated', '--target=sim', launch_arguments],
  depends: launch_needs,
  suite: 'task_examples',
)

foreach name : ['summa', 'cholesky']
  test(name + ' is verified', spmd_verify,
       args: ['check', files('../../examples' / name + '.mlir')], suite: 'task_examples')
endforeach
