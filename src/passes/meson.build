compiler_sources += files(
  'dates.c',
  'fuse.c',
  'groups.c',
  'passes.c',
  'simplify.c',
  'store.c',
  'tabulate.c',
  'words.c',
)
