compiler_tests = {
  'cases': {'script': case_runner, 'args': ['--reference', meson.current_source_dir()]},
  'generated': {},
  'honesty': {},
  'options': {},
}
device_tests = {'kernel': {}}

if cmocka.found()
  compiler_tests += {
    'library': {
      'program': executable('test_library', 'test_library.c',
        dependencies: [splrt_shared_dep, cmocka, libm]),
    },
  }
endif
