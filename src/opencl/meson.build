compiler_sources += files(
  'branches.c',
  'emit.c',
  'expressions.c',
  'inputs.c',
  'reuse.c',
  'samples.c',
  'tables.c',
  'windows.c',
)
