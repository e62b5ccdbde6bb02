compiler_sources += files(
  'adjoints.c',
  'copier.c',
  'densities.c',
  'forward.c',
  'gauges.c',
  'reverse.c',
  'rules.c',
  'smooth.c',
  'smoothed.c',
  'tape.c',
)
