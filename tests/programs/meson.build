# Whole programs, run through `spmdc run`. Each has the targets that can run it.
every_target = ['sim', 'mpi', 'shmem', 'nccl']
# Sequential code is the same C on every library.
sequential = ['sim', 'mpi']
test_programs = {
  'collectives': every_target + ['mpich'],
  'operators': every_target,
  'messages': every_target + ['mpich'],
  'any_source': ['sim', 'mpi', 'shmem'],
  'communicators': every_target + ['mpich', 'mpi-shmem'],
  'vectors': every_target + ['mpich'],
  'more_messages': every_target + ['mpich'],
  'groups': every_target,
  'datatypes': every_target,
  'global_memory': ['sim', 'mpi', 'mpich', 'shmem'],
  'mpi_dialect': every_target,
  'mixed_forms': every_target,
  'streams': every_target,
  'abort': every_target,
  'clock': every_target + ['mpich', 'starpu'],
  'threads': every_target,
  'tasks': ['sim', 'starpu'],
  'integers': sequential,
  'floats': sequential,
  'control_flow': sequential,
  'memrefs': sequential,
  'pointers': sequential,
  'text': sequential,
  'assertion': sequential,
}

foreach name, targets : test_programs
  foreach target : targets
    # MPICH spins while it waits, so it gets one process count.
    counts = target == 'mpich' ? ['-n3'] : []
    test(
      '@0@ on @1@'.format(name, target),
      python,
      args: [files('run_program.py'), name, '--target', target, counts, launch_arguments],
      depends: launch_needs,
      suite: target == 'mpich' ? ['programs', 'runtime'] : 'programs',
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

imported_programs = {
  'collectives.c': ['mpi', 'shmem', 'nccl'],
  'language.c': ['mpi', 'shmem'],
  'classes.cpp': ['shmem'],
}
foreach source, targets : imported_programs
  arguments = [files('compare_imported.py', 'imported' / source), targets, launch_arguments]
  test(
    source + ' keeps its output',
    python,
    args: has_importer ? arguments : report_skip,
    depends: [launch_needs, importer],
    suite: 'programs',
    timeout: 900,
  )
endforeach
