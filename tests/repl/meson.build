compiler_tests = {'files': {}, 'piped': {}, 'terminal': {}, 'values': {}}
device_tests = {'device': {}}

if cmocka.found()
  program = executable('test_extension', 'test_extension.c',
    dependencies: [splrt_shared_dep, cmocka])
  compiler_tests += {'extension': {'program': program}}
endif
