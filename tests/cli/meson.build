foreach name : ['arguments', 'output', 'text', 'limits', 'case_runner']
  test('cli-' + name, test_python, args: files('test_@0@.py'.format(name)),
    env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
endforeach

foreach name : ['devices', 'races', 'terminal']
  test('cli-' + name, test_python, args: files('test_@0@.py'.format(name)),
    env: test_variables, depends: splc, suite: 'device', timeout: 600, priority: 1)
endforeach
