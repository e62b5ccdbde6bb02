compiler_sources += files(
  'constant.c',
  'failure.c',
  'grid.c',
  'plan.c',
  'reference.c',
)
