compiler_sources += [
  files(
    'classes.c', 'density.c', 'diversity.c', 'filter.c', 'keeper.c', 'missing.c', 'routines.c',
    'strata.c',
  ),
  custom_target(input: 'routines.cl', output: 'embedded_filter_routines.h', command: embed),
]
