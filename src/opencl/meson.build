compiler_sources += files(
  'emit.c',
  'inputs.c',
)
