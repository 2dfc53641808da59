# The manual: its commands, its links and its generated pages.
compiler_words = cc.cmd_array()
if get_option('b_sanitize') != 'none'
  compiler_words += '-fsanitize=' + get_option('b_sanitize')
endif
compiler_arguments = []
foreach word : compiler_words
  compiler_arguments += '--cc=' + word
endforeach

test(
  'commands',
  python,
  args: ['-B', files('run_commands.py'), '--build', meson.project_build_root(), compiler_arguments],
  depends: [spmdc, spmd_verify, importer, libspmd.get_shared_lib(), nccl_stand_in],
  suite: 'manual',
  timeout: 600,
)
test('references', python, args: ['-B', files('check_references.py')], suite: 'manual')
test('operations', python, args: ['-B', files('check_operations.py'), spmdc], suite: 'manual')
test(
  'the checkers find faults',
  python,
  args: ['-B', files('test_checkers.py'), meson.project_build_root()],
  depends: spmdc,
  suite: 'manual',
)

test('includes follow the architecture', python, args: files('check_includes.py'), suite: 'manual')
