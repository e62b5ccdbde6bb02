test('docs', test_python, args: [files('run.py'), splc], env: test_variables,
  suite: 'device', timeout: 900, priority: 2)
test('docs-checks', test_python, args: [files('test_snippets.py'), splc],
  env: compiler_test_variables, suite: 'compiler')
test('docs-refresh', test_python, args: [files('test_refresh.py'), splc],
  env: compiler_test_variables, suite: 'compiler')
