compiler_sources += files(
  'basis.c',
  'column.c',
  'forecast.c',
  'horizon.c',
  'regress.c',
  'scale.c',
  'smooth.c',
  'solve.c',
  'spread.c',
  'train.c',
)
