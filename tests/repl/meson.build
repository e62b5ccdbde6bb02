foreach name : ['piped', 'files', 'terminal']
  test('repl-' + name, test_python, args: files('test_' + name + '.py'),
    env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
endforeach
test('repl-device', test_python, args: files('test_device.py'),
  env: test_variables, depends: splc, suite: 'device', timeout: 600)

repl_cmocka = dependency('cmocka', required: get_option('tests'))
if repl_cmocka.found()
  test('program-extension',
    executable('test_extension', 'test_extension.c', dependencies: [splrt_shared_dep, repl_cmocka]),
    env: compiler_test_variables, suite: 'compiler')
endif
