compiler_sources += files(
  'builtins.c',
  'evaluate.c',
  'lift.c',
  'lower.c',
  'traces.c',
  'value.c',
)
