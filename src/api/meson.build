compiler_sources += files(
  'context.c',
  'device.c',
  'job.c',
  'names.c',
  'program.c',
  'result.c',
  'run.c',
  'settings.c',
)
