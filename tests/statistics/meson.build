test('statistics-options', test_python, args: files('test_options.py'),
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
test('statistics-widening', test_python, args: files('test_widening.py'),
  env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
test('statistics-device', test_python, args: files('test_device.py'),
  env: test_variables, depends: splc, suite: 'device', timeout: 600)
if mpi.found()
  test('mpi', test_python, args: files('test_mpi.py'),
    env: test_variables, depends: [splc, splc_mpi], suite: 'device', timeout: 600, priority: 1)
endif

if not cmocka.found()
  subdir_done()
endif

test('sketch', executable('test_sketch', 'test_sketch.c', dependencies: unit_support),
  suite: 'compiler', timeout: 120)
foreach name : ['parts', 'coverage', 'heavy_tails']
  test(name.replace('_', '-'),
    executable('test_' + name, 'test_' + name + '.c', '../embed/host.c',
      dependencies: [splrt_shared_dep, cmocka, libm]),
    env: compiler_test_variables, suite: 'compiler', timeout: 600)
endforeach
