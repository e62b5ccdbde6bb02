# The prelude's distributions and models. references/ derives the expected values, and only it
# needs QuantLib and SciPy.
model_tests = {
  'compiler': {
    'models-interpreted': [case_runner, '--reference',
      files('formulas.spl', 'domains.spl', 'refusals.spl', 'dates.spl', 'processes.spl')],
    'samplers-interpreted': [files('test_fit.py'), '--reference'],
    'prelude-manual': files('manual.py'),
  },
  'device': {
    'models': [case_runner, files('stepping.spl', 'lanes.spl')],
    'samplers': files('test_fit.py'),
  },
}

foreach suite, tests : model_tests
  foreach name, arguments : tests
    test(name, test_python, args: arguments, depends: splc, suite: suite, timeout: 600,
      env: suite == 'device' ? test_variables : compiler_test_variables)
  endforeach
endforeach
