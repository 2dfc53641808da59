rule_names = [
  'collective-order',
  'collective-argument',
  'deadlock',
  'message',
  'request',
  'invalid-argument',
  'lifecycle',
  'incomplete',
]

if not get_option('tools')
  spmdc = disabler()
  spmd_verify = disabler()
  subdir_done()
endif

# POSIX, and where there is one the set of cores that the process may use.
tool_arguments = ['-D_GNU_SOURCE']
tool_arguments += '-DOWN_CLANG="@0@"'.format(has_importer ? llvm_paths[0] / 'clang' : '')

jansson = dependency('jansson', version: '>=2.8')
threads = dependency('threads')

embedded_annotations = custom_target(
  'annotations',
  input: '../include/spmd/annotations.h',
  output: 'annotations_text.c',
  command: [embed_files, '@OUTPUT@', 'tools/headers.h', 'text_of_', '@INPUT@'],
)

tool_support = static_library(
  'tool-support',
  'clang.c',
  'cli.c',
  'command.c',
  'database.c',
  'flags.c',
  'headers.c',
  'heap.c',
  'import.c',
  'input.c',
  'interrupt.c',
  'json.c',
  'options.c',
  'output.c',
  'paths.c',
  'process.c',
  'progress.c',
  'render.c',
  'sources.c',
  'stack.c',
  'terminal.c',
  'timing.c',
  'toolchain.c',
  'units.c',
  'words.c',
  'workspace.c',
  embedded_annotations,
  c_args: tool_arguments,
  dependencies: [jansson, threads],
  include_directories: internal_includes,
)

# The static library spares every start the dynamic loader's work.
tool_settings = {
  'c_args': tool_arguments,
  'dependencies': [libm, jansson, threads],
  'include_directories': internal_includes,
  'link_with': [tool_support, libspmd.get_static_lib()],
  'install': true,
}

spmdc = executable(
  'spmdc',
  'spmdc.c',
  'build.c',
  'launcher.c',
  'relay.c',
  'simulate.c',
  kwargs: tool_settings,
)

rule_examples = []
foreach rule : rule_names
  rule_examples += files(
    f'../examples/rules/@rule@-faulty.mlir',
    f'../examples/rules/@rule@-mended.mlir',
  )
endforeach

embedded_examples = custom_target(
  'rule-examples',
  input: rule_examples,
  output: 'rule_examples.c',
  command: [embed_files, '@OUTPUT@', 'tools/rule_examples.h', 'example_', '@INPUT@'],
)

spmd_verify = executable(
  'spmd-verify',
  'spmd_verify.c',
  'baseline.c',
  'explain.c',
  'listing.c',
  'report_json.c',
  'report_sarif.c',
  'report_text.c',
  embedded_examples,
  kwargs: tool_settings,
)

meson.override_find_program('spmdc', spmdc)
meson.override_find_program('spmd-verify', spmd_verify)
