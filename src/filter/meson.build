compiler_sources += [
  files(
    'classes.c', 'density.c', 'diversity.c', 'filter.c', 'keeper.c', 'lag.c', 'missing.c',
    'narrows.c', 'oddities.c', 'pushes.c', 'routines.c', 'scouts.c', 'sleepers.c',
    'strata.c', 'tails.c', 'tilts.c', 'troops.c', 'zones.c',
  ),
  custom_target(input: 'routines.cl', output: 'embedded_filter_routines.h', command: embed),
]
