compiler_sources += files(
  'arena.c',
  'diagnostic.c',
  'map.c',
  'source.c',
  'spelling.c',
  'text.c',
  'work.c',
)
