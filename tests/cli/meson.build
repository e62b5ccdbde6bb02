foreach name : ['arguments', 'output', 'text', 'streams', 'limits', 'case_runner']
  test('cli-' + name, test_python, args: files('test_@0@.py'.format(name)),
    env: compiler_test_variables + {'SANITIZERS': get_option('b_sanitize')}, depends: splc,
    suite: 'compiler', timeout: 300)
endforeach

foreach name : ['devices', 'races', 'terminal']
  test('cli-' + name, test_python, args: files('test_@0@.py'.format(name)),
    env: test_variables, depends: splc, suite: 'device', timeout: 600, priority: 1)
endforeach

libdl = cc.find_library('dl', required: false)
without_f64 = shared_module('without_f64', 'without_f64.c', c_args: '-D_GNU_SOURCE',
  dependencies: [system_dependencies, libdl])
test('cli-precision', test_python, args: files('test_precision.py'),
  env: test_variables + {'WITHOUT_F64': without_f64.full_path()}, depends: [splc, without_f64],
  suite: 'device', timeout: 600)

faulty_driver = shared_module('faulty_driver', 'faulty_driver.c', c_args: '-D_GNU_SOURCE',
  dependencies: [system_dependencies, libdl])
foreach name, arguments : {'faults': [], 'validate': 'Device'}
  test('cli-' + name, test_python, args: [files('test_@0@.py'.format(name)), arguments],
    env: test_variables + {'FAULTY_DRIVER': faulty_driver.full_path()},
    depends: [splc, faulty_driver], suite: 'device', timeout: 600, priority: 1)
endforeach
test('cli-validate-interpreted', test_python, args: [files('test_validate.py'), 'Interpreter'],
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
