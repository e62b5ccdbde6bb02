# Every .spl file here or in examples/ that has `-- run:` comments is a case; see cases.py.
case_runner = files('../support/cases.py')
case_folders = {
  'language': meson.current_source_dir(),
  'examples': meson.project_source_root() / 'examples',
}

foreach name, folder : case_folders
  test(name + '-interpreted', test_python, args: [case_runner, '--reference', folder],
    env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 600, priority: 1)
  test(name, test_python, args: [case_runner, folder],
    env: test_variables, depends: splc, suite: 'device', timeout: 600, priority: 1)
endforeach

test('vector-kernels', test_python, args: files('test_kernels.py'),
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
test('vector-lanes', test_python, args: files('test_lanes.py'),
  env: test_variables, depends: splc, suite: 'device', timeout: 600)
test('optimised-interpreted', test_python, args: files('test_optimised.py'),
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
test('optimised', test_python, args: files('test_optimised.py'),
  env: test_variables, depends: splc, suite: 'device', timeout: 600)

generated = [
  files('generator/run.py'),
  executable('compare', 'generator/compare.c', parser[1], include_directories: internal_include,
    link_with: internals, dependencies: system_dependencies),
]
test('generated-interpreted', test_python, args: [generated, '0:400'],
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 600)
test('generated', test_python,
  args: [generated, '0:24', '--pack=12', '--paths=38', '--quick', '--lanes', '1', '16'],
  env: test_variables, depends: splc, suite: 'device', timeout: 600, priority: 1)
