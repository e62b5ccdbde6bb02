# tests/prelude/references derives the expected values.
compiler_tests = {
  'cases': {'script': case_runner, 'args': ['--reference', meson.current_source_dir()]},
  'library': {},
  'trees': {},
}
