compiler_sources += files(
  'binding.c',
  'constant.c',
  'failure.c',
  'fragment.c',
  'gather.c',
  'grid.c',
  'instants.c',
  'model.c',
  'particles.c',
  'plan.c',
)
