# The package has libsplrt inside its module; loader.c says why its OpenCL names are weak.
weakened = custom_target(
  input: localised,
  output: 'splrt.o',
  command: [
    find_program('objcopy'), '--wildcard', '--weaken-symbol=cl[A-Z]*', '@INPUT@', '@OUTPUT@',
  ],
)
native_sources = [files('job.c', 'loader.c', 'module.c', 'results.c', 'table.c'), weakened]
native_link_arguments = [
  '-Wl,--wrap=clGetPlatformIDs',
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
]
subdir('splrt')
