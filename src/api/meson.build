compiler_sources += files(
  'arguments.c',
  'batch.c',
  'context.c',
  'device.c',
  'job.c',
  'names.c',
  'program.c',
  'result.c',
  'run.c',
  'samples.c',
  'settings.c',
)
