# Whole programs, run through `spmdc run`. Each has the targets that can run it.
every_target = ['sim', 'mpi']
test_programs = {
  'ring': every_target,
  'collectives': every_target,
  'operators': every_target,
  'messages': every_target,
  'communicators': every_target,
  'mpi_dialect': every_target,
  'hello': every_target,
  'strided': every_target,
  'mixed_forms': every_target,
  'streams': every_target,
  'abort': every_target,
  'integers': every_target,
  'floats': every_target,
  'control_flow': every_target,
  'memrefs': every_target,
  'pointers': every_target,
  'text': every_target,
  'assertion': every_target,
}

foreach name, targets : test_programs
  foreach target : targets
    test(
      '@0@ on @1@'.format(name, target),
      python,
      args: [files('run_program.py'), name, '--spmdc', spmdc, '--target', target],
      suite: 'programs',
      timeout: 900,
    )
  endforeach
endforeach

test(
  'programs use every operation',
  python,
  args: [files('check_coverage.py', '../../ir/ops.def'), test_programs.keys()],
  suite: 'programs',
)
