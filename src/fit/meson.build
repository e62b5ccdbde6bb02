compiler_sources += [
  files(
    'basis.c',
    'design.c',
    'forecast.c',
    'horizon.c',
    'regress.c',
    'rule.c',
    'scale.c',
    'smooth.c',
    'solve.c',
    'spread.c',
    'train.c',
    'workspace.c',
  ),
  custom_target(
    input: digests_source + files('bends.cl', 'surveys.cl', 'columns.cl', 'design.cl', 'routines.cl'),
    output: 'embedded_fit_routines.h',
    command: embed,
  ),
]
