compiler_sources += files(
  'basis.c',
  'horizon.c',
  'regress.c',
  'solve.c',
  'train.c',
)
