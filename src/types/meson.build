compiler_sources += files(
  'constraints.c',
  'culprit.c',
  'describe.c',
  'entry.c',
  'explain.c',
  'infer.c',
  'scheme.c',
  'signature.c',
  'type.c',
  'unify.c',
)
