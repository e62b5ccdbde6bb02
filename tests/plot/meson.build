plot_variables = compiler_test_variables + {
  'PYTHONPATH': ':'.join(test_variables['PYTHONPATH'], meson.current_source_dir() / '../repl'),
}
foreach name : ['svg', 'text']
  test('plot-' + name, test_python, args: files('test_' + name + '.py'),
    env: plot_variables, depends: splc, suite: 'compiler', timeout: 300)
endforeach

if repl_cmocka.found()
  test('samples',
    executable('test_samples', 'test_samples.c', dependencies: [splrt_shared_dep, repl_cmocka]),
    env: compiler_test_variables, suite: 'compiler')
endif
