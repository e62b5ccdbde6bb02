compiler_sources += files(
  'future.c',
  'knowledge.c',
  'samples.c',
  'terms.c',
  'unroll.c',
  'variables.c',
)
