compiler_sources += [
  files('classes.c', 'diversity.c', 'filter.c', 'missing.c', 'routines.c'),
  custom_target(input: 'routines.cl', output: 'embedded_filter_routines.h', command: embed),
]
