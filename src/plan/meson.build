compiler_sources += files(
  'binding.c',
  'constant.c',
  'failure.c',
  'fragment.c',
  'gather.c',
  'grid.c',
  'instant_checks.c',
  'instants.c',
  'model.c',
  'particles.c',
  'plan.c',
  'windows.c',
)
