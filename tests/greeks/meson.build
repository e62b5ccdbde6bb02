# references.py derives the cases' expected values, and only it needs SciPy.
greek_tests = {
  'compiler': {
    'greeks-interpreted': [case_runner, '--reference', meson.current_source_dir() / 'interpreted'],
    'greeks-generated-interpreted': [files('test_generated.py'), 'Interpreter'],
    'greeks-options': files('test_options.py'),
    'greeks-prompt': files('test_prompt.py'),
  },
  'device': {
    'greeks': [case_runner, meson.current_source_dir() / 'device'],
    'greeks-generated': [files('test_generated.py'), 'Device'],
    'greeks-kernels': files('test_kernels.py'),
  },
}

foreach suite, tests : greek_tests
  foreach name, arguments : tests
    test(name, test_python, args: arguments, depends: splc, suite: suite, timeout: 600,
      env: suite == 'device' ? test_variables : compiler_test_variables)
  endforeach
endforeach
