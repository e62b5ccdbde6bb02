compiler_sources += files(
  'dates.c',
  'fuse.c',
  'groups.c',
  'passes.c',
  'simplify.c',
  'tabulate.c',
  'words.c',
)
