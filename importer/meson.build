# Meson's own search for LLVM knows only the versions that are older than itself.
llvm = dependency('', required: false)
foreach name : get_option('importer').disabled() ? [] : ['llvm-config-19', 'llvm-config-22', 'llvm-config']
  llvm_config = find_program(name, required: false)
  if not llvm_config.found() or llvm_config.version().split('.')[0] not in ['19', '22']
    continue
  endif
  llvm_paths = run_command(llvm_config, '--bindir', '--includedir', '--libdir', check: true)
  llvm_paths = llvm_paths.stdout().strip().split('\n')
  llvm_libraries = run_command(llvm_config, '--link-shared', '--libs', check: false)
  llvm_flags = ['-isystem', llvm_paths[1]]
  if llvm_libraries.returncode() == 0 and cc.has_header('llvm-c/Core.h', args: llvm_flags)
    llvm = declare_dependency(
      compile_args: llvm_flags + ['-DLLVM_BINDIR="@0@"'.format(llvm_paths[0])],
      link_args: ['-L' + llvm_paths[2], llvm_libraries.stdout().split()],
    )
    break
  endif
endforeach
has_importer = get_option('importer').require(
  llvm.found(),
  error_message: 'it needs LLVM 19 or 22 (on Debian, llvm-19-dev and clang-19)',
).allowed()

# A list, so that it can be given to `depends` whether or not it is built.
importer = []
if has_importer
  importer = executable(
    'spmd-import',
    files(
      'arguments.c',
      'blocks.c',
      'call_graph.c',
      'calls.c',
      'constants.c',
      'containers.c',
      'debug_info.c',
      'exception_support.c',
      'exception_types.c',
      'functions.c',
      'globals.c',
      'instructions.c',
      'intrinsics.c',
      'libraries.c',
      'load.c',
      'locations.c',
      'main.c',
      'odd_integers.c',
      'outside_throws.c',
      'prepare.c',
      'program.c',
      'registers.c',
      'short_lives.c',
      'spellings.c',
      'startup.c',
      'types.c',
      'unwinding.c',
      'vectors.c',
      'wide_integers.c',
      'writer.c',
    ),
    c_args: [
      '-D_XOPEN_SOURCE=700',
      '-DSPMD_VERSION="@0@"'.format(meson.project_version()),
    ],
    dependencies: [internal_dependency, llvm],
    build_rpath: llvm_paths[2],
    install_rpath: llvm_paths[2],
    install: true,
  )
endif
