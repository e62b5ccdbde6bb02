with_prompt = {
  'PYTHONPATH': ':'.join(test_variables['PYTHONPATH'], meson.current_source_dir() / '../repl'),
}
compiler_tests = {'numbers': {}, 'svg': {'env': with_prompt}, 'text': {'env': with_prompt}}

if cmocka.found()
  program = executable('test_samples', 'test_samples.c', dependencies: [splrt_shared_dep, cmocka])
  compiler_tests += {'samples': {'program': program}}
endif
