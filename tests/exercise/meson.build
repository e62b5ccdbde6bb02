# references.py derives the expected values, and only it needs NumPy and SciPy.
test('exercise-interpreted', test_python,
  args: [case_runner, '--reference', meson.current_source_dir() / 'interpreted'],
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 600)
test('exercise-options', test_python, args: files('test_options.py'),
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
test('exercise-prices', test_python, args: [case_runner, files('device/prices.spl')],
  env: test_variables, depends: splc, suite: 'device', timeout: 600)
test('exercise-puts', test_python, args: files('test_puts.py'),
  env: test_variables, depends: splc, suite: 'device', timeout: 600)
