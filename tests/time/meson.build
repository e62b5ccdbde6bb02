# Dates, grids and steps.
time_tests = {
  'compiler': {
    'time-interpreted': [case_runner, '--reference', files('ties.spl', 'tested-dates.spl',
      'average.spl', 'own-dates.spl')],
    'nudged-dates': files('test_nudges.py'),
  },
  'device': {
    'time': [case_runner, files('own-steps.spl', 'own-dates.spl', 'ties.spl')],
    'own-steps': files('test_own_steps.py'),
    'step-bias': files('test_bias.py'),
  },
}

foreach suite, tests : time_tests
  foreach name, arguments : tests
    test(name, test_python, args: arguments, depends: splc, suite: suite, timeout: 600,
      env: suite == 'device' ? test_variables : compiler_test_variables)
  endforeach
endforeach
