project(
  'spmd',
  'c',
  version: '1.0.0',
  meson_version: '>=0.63',
  default_options: [
    'c_std=c11',
    'warning_level=2',
    'buildtype=debugoptimized',
    'pkgconfig.relocatable=true',
  ],
)

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
  ),
  language: 'c',
)

python = find_program('python3')
libm = cc.find_library('m', required: false)
internal_includes = include_directories('.', 'include')

# Each folder adds its files to library_sources.
library_sources = []
subdir('support')
subdir('ir')
subdir('lexer')
subdir('parser')
subdir('analyses')
subdir('simulator')
subdir('transforms')
subdir('runtime')
subdir('lowering')
subdir('api')

libspmd = both_libraries(
  'spmd',
  library_sources,
  c_args: '-DSPMD_VERSION="@0@"'.format(meson.project_version()),
  include_directories: internal_includes,
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

install_headers('include/spmd/spmd.h', 'include/spmd/annotations.h', subdir: 'spmd')
import('pkgconfig').generate(
  libspmd,
  name: 'spmd',
  description: 'Read, verify and compile SPMD programs',
)

# For projects that have this one as a subproject.
spmd_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? libspmd.get_static_lib() : libspmd,
  include_directories: include_directories('include'),
)
meson.override_dependency('spmd', spmd_dep)

# For unit tests, which see the library from the inside.
internal_dependency = declare_dependency(
  link_with: libspmd.get_static_lib(),
  include_directories: internal_includes,
  dependencies: libm,
)

subdir('importer')
subdir('tools')
subdir('packaging')

if get_option('tests') and not meson.is_subproject()
  subdir('examples')
  subdir('tests/optional')
  subdir('tests')
endif
