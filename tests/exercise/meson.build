# references.py derives the expected values, and only it needs NumPy and SciPy.
here = meson.current_source_dir()
compiler_tests = {
  'cases': {'script': case_runner, 'args': ['--reference', here / 'interpreted']},
  'fit_error': {},
  'options': {},
}
device_tests = {
  'cases': {'script': case_runner, 'args': here / 'device'},
  'puts': {},
  'sweep': {},
}
