compiler_sources += files(
  'future.c',
  'knowledge.c',
  'levels.c',
  'parameters.c',
  'samples.c',
  'terms.c',
  'unroll.c',
  'variables.c',
)
