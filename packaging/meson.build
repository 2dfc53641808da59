# What is installed beside the programs and libraries.
mandir = get_option('mandir')
datadir = get_option('datadir')
docdir = datadir / 'doc' / 'spmd'

install_data(runtime_files, install_dir: datadir / 'spmd' / 'runtime')
if not meson.is_subproject()
  install_data('../README.md', install_dir: docdir)
  install_subdir('../docs', install_dir: docdir, exclude_files: 'make_operations.py')
  install_subdir('../examples', install_dir: docdir, exclude_files: 'meson.build')
endif

# The pages and completions of the tools are made from their --help, so the build must run them.
documented_tools = {}
if meson.is_cross_build()
  warning('In a cross build, the tools get no manual pages and no completion')
else
  if get_option('tools')
    documented_tools += {'spmdc': spmdc, 'spmd-verify': spmd_verify}
  endif
  if has_importer
    documented_tools += {'spmd-import': importer}
  endif
endif

generated = {'capture': true, 'depend_files': files('help_text.py'), 'install': true}
write_page = [python, '-B', files('manual_page.py'), '@INPUT@', meson.project_version()]
manual_pages = [
  custom_target(
    input: 'libspmd.3.in',
    output: 'libspmd.3',
    command: write_page,
    install_dir: mandir / 'man3',
    kwargs: generated,
  ),
]
completions = []
foreach name, tool : documented_tools
  manual_pages += custom_target(
    input: name + '.1.in',
    output: name + '.1',
    command: [write_page, tool],
    install_dir: mandir / 'man1',
    kwargs: generated,
  )
  foreach shell, place : {
    'bash': [name + '.bash', 'bash-completion/completions'],
    'zsh': ['_' + name, 'zsh/site-functions'],
    'fish': [name + '.fish', 'fish/vendor_completions.d'],
  }
    completions += custom_target(
      f'@name@ for @shell@',
      output: place[0],
      command: [python, '-B', files('completion.py'), shell, tool],
      install_dir: datadir / place[1],
      kwargs: generated,
    )
  endforeach
endforeach
