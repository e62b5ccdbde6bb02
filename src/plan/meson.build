compiler_sources += files(
  'binding.c',
  'constant.c',
  'failure.c',
  'fragment.c',
  'grid.c',
  'plan.c',
  'reference.c',
)
