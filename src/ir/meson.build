compiler_sources += files(
  'analysis.c',
  'blame.c',
  'evaluate.c',
  'ir.c',
  'machine.c',
  'ops.c',
  'print.c',
  'rewrite.c',
  'sampler.c',
  'schedule.c',
  'switches.c',
  'verify.c',
)
