# references.py and sweep_references.py derive the expected values, and only they need SciPy.
here = meson.current_source_dir()
compiler_tests = {
  'cases': {'script': case_runner, 'args': ['--reference', here / 'interpreted']},
  'generated': {'args': 'Interpreter'},
  'options': {},
  'prompt': {},
}
device_tests = {
  'cases': {'script': case_runner, 'args': here / 'device'},
  'generated': {'args': 'Device'},
  'kernels': {},
  'sweep': {},
}
