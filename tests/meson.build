# The suite `compiler` needs no OpenCL device, and CI also runs it under the sanitizers. A test in
# the suite `device` exits 77 where there is none.
test_python = find_program('python3')
test_variables = {
  'SPLC': splc.full_path(),
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'PYTHONDONTWRITEBYTECODE': '1',
}
compiler_test_variables = test_variables + {'SPL_DEVICE': 'reference'}

subdir('unit')
subdir('language')
subdir('models')
subdir('time')
subdir('contracts')
subdir('exercise')
subdir('cli')
subdir('tables')
subdir('docs')
subdir('bench')
subdir('streams')
subdir('embed')
subdir('statistics')
subdir('greeks')
subdir('pairs')
subdir('repl')
subdir('plot')
subdir('compatibility')
subdir('fuzz')
