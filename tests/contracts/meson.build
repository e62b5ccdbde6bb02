# The library `contracts`. tests/models/references derives the expected values.
contract_cases = files('dates.spl', 'algebra.spl', 'choices.spl', 'refusals.spl')

test('contracts-interpreted', test_python, args: [case_runner, '--reference', contract_cases],
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 600)
test('contracts-library', test_python, args: files('test_library.py'),
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
