compiler_sources += files(
  'emit.c',
  'expressions.c',
  'inputs.c',
  'tables.c',
)
