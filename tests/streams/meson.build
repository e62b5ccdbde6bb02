# `battery` feeds this to dieharder. That takes too long for a test.
executable('words', 'words.c', include_directories: internal_include, link_with: internals,
  dependencies: system_dependencies)

test('sampling-interpreted', test_python, args: [files('test_sampling.py'), 'Interpreter'],
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
test('sampling', test_python, args: [files('test_sampling.py'), 'Device'],
  env: test_variables, depends: splc, suite: 'device', timeout: 300)
