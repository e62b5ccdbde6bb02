compiler_sources += files(
  'arguments.c',
  'context.c',
  'device.c',
  'job.c',
  'names.c',
  'options.c',
  'part.c',
  'program.c',
  'result.c',
  'run.c',
  'samples.c',
)
