compiler_sources += files(
  'constraints.c',
  'describe.c',
  'entry.c',
  'explain.c',
  'infer.c',
  'scheme.c',
  'signature.c',
  'type.c',
  'unify.c',
)
