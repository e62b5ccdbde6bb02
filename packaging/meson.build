# A wheel has the library inside the Python package, and nothing beside it.
is_wheel = get_option('python').enabled()

splrt_shared = shared_library('splrt',
  link_whole: internals,
  dependencies: system_dependencies,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'splrt.map',
  link_depends: 'splrt.map',
  version: meson.project_version(),
  soversion: '0',
  install: not is_wheel,
)

# Visibility means nothing to a static link, where a name such as `fail` would clash with the
# host's. So the objects are joined into one, in which all but the public names can be local.
prelinked = custom_target(
  input: internals,
  output: 'prelinked.o',
  command: [
    cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@',
    '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive',
  ],
)
localised = custom_target(
  input: prelinked,
  output: 'splrt.o',
  command: [
    find_program('objcopy'), '--wildcard', '--keep-global-symbol=spl_*', '@INPUT@', '@OUTPUT@',
  ],
)
splrt_static = static_library('splrt', localised,
  dependencies: system_dependencies,
  pic: true,
  install: not is_wheel,
)

splrt_shared_dep = declare_dependency(link_with: splrt_shared, include_directories: public_include)
splrt_static_dep = declare_dependency(link_with: splrt_static, include_directories: public_include)
splrt_dep = get_option('default_library') == 'static' ? splrt_static_dep : splrt_shared_dep
meson.override_dependency('splrt', splrt_dep)

splrt_header = files('../runtime/include/splrt.h')
if not is_wheel
  install_data(sobol_licence, install_dir: get_option('datadir') / 'doc' / 'spl',
    rename: 'LICENSE.sobol')
  install_headers(splrt_header)
  import('pkgconfig').generate(splrt_shared,
    description: 'Compile SPL programs and estimate them by Monte Carlo',
    libraries_private: system_dependencies,
  )
endif
