foreach name : ['arguments', 'output', 'text', 'limits', 'case_runner']
  test('cli-' + name, test_python, args: files('test_@0@.py'.format(name)),
    env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
endforeach

foreach name : ['devices', 'races', 'terminal']
  test('cli-' + name, test_python, args: files('test_@0@.py'.format(name)),
    env: test_variables, depends: splc, suite: 'device', timeout: 600, priority: 1)
endforeach

without_f64 = shared_module('without_f64', 'without_f64.c', c_args: '-D_GNU_SOURCE',
  dependencies: [system_dependencies, dependency('dl')])
test('cli-precision', test_python, args: files('test_precision.py'),
  env: test_variables + {'WITHOUT_F64': without_f64.full_path()}, depends: [splc, without_f64],
  suite: 'device', timeout: 600)
