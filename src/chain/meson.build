compiler_sources += files(
  'events.c',
  'future.c',
  'knowledge.c',
  'levels.c',
  'parameters.c',
  'samples.c',
  'terms.c',
  'unroll.c',
  'variables.c',
)
