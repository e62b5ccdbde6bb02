compiler_sources += custom_target(
  input: 'prelude.spl',
  output: 'embedded_prelude.h',
  command: embed,
)
