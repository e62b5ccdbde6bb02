compiler_tests = {'options': {}, 'widening': {}}
device_tests = {'device': {}}
if mpi.found()
  device_tests += {'mpi': {'depends': splc_mpi, 'priority': 1}}
endif

if not cmocka.found()
  subdir_done()
endif

program = executable('test_sketch', 'test_sketch.c', dependencies: unit_support)
compiler_tests += {'sketch': {'program': program}}
foreach name : ['parts', 'coverage', 'heavy_tails']
  program = executable('test_' + name, 'test_' + name + '.c', '../embedding/host.c',
    dependencies: [splrt_shared_dep, cmocka, libm])
  compiler_tests += {name: {'program': program}}
endforeach
