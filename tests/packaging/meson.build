# The installation. check_release.py builds several times, so `./dev package` runs it instead.
user_compiler = cc.cmd_array()
if get_option('b_sanitize') != 'none'
  user_compiler += '-fsanitize=' + get_option('b_sanitize')
endif
if get_option('b_coverage')
  user_compiler += '--coverage'
endif

foreach check : ['installed', 'subproject']
  test(
    'used as ' + check,
    python,
    args: [
      ['-B', files('check_packaging.py'), check, meson.global_build_root()],
      has_importer ? '--reads-c' : [],
      get_option('pkgconfig.relocatable') ? [] : '--fixed-prefix',
      ['--compiler', user_compiler],
    ],
    depends: [
      [libspmd.get_shared_lib(), libspmd.get_static_lib(), spmdc, spmd_verify, importer],
      [manual_pages, completions],
    ],
    suite: 'packaging',
    timeout: 180,
  )
endforeach

foreach name : ['ManualPages', 'Bash', 'Zsh', 'Fish']
  arguments = ['-B', files('test_help.py'), spmdc, spmd_verify, name]
  is_off = name != 'ManualPages' and get_option('shells').disabled()
  test(
    name == 'ManualPages' ? 'manual pages' : 'completion in ' + name.to_lower(),
    python,
    args: is_off or meson.is_cross_build() ? report_skip : arguments,
    env: {'PYTHONPATH': meson.current_source_dir() / '..' / 'tools'},
    depends: [manual_pages, completions],
    suite: 'packaging',
    timeout: 120,
  )
endforeach
