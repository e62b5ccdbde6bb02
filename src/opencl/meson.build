compiler_sources += files(
  'branches.c',
  'emit.c',
  'expressions.c',
  'fission.c',
  'guards.c',
  'inputs.c',
  'reuse.c',
  'samples.c',
  'stages.c',
  'tables.c',
  'windows.c',
  'zeros.c',
)
