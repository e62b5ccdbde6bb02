compiler_sources += files(
  'basis.c',
  'column.c',
  'horizon.c',
  'regress.c',
  'scale.c',
  'smooth.c',
  'solve.c',
  'train.c',
)
