compiler_sources += files(
  'dates.c',
  'facts.c',
  'faster.c',
  'fuse.c',
  'groups.c',
  'hold.c',
  'monotone.c',
  'passes.c',
  'simplify.c',
  'store.c',
  'tabulate.c',
  'streams.c',
)
