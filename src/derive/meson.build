compiler_sources += files(
  'adjoints.c',
  'copier.c',
  'forward.c',
  'reverse.c',
  'rules.c',
  'tape.c',
)
