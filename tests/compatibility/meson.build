compiler_tests = {'pins': {'script': files('pins.py'), 'depends': splrt_shared}}

if cmocka.found()
  program = executable('test_saved_result', 'test_saved_result.c',
    dependencies: [splrt_shared_dep, cmocka])
  compiler_tests += {'saved_result': {'program': program, 'workdir': meson.current_source_dir()}}
endif
