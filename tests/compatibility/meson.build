test('compatibility', test_python, args: files('pins.py'), env: compiler_test_variables,
  depends: [splc, splrt_shared], suite: 'compiler', timeout: 300)

if cmocka.found()
  test('saved-result',
    executable('test_saved_result', 'test_saved_result.c', dependencies: [splrt_shared_dep, cmocka]),
    workdir: meson.current_source_dir(), suite: 'compiler')
endif
