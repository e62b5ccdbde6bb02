# docs/testing.md says how the folders are arranged and how the tests are named.
#
# Each folder lists its tests in two tables. `compiler_tests` need no OpenCL device, and CI also
# runs them under the sanitizers. `device_tests` exit 77 where there is no device. The key NAME runs
# the folder's test_NAME.py. Its value may give another `script` or a `program`, and the test's
# `args`, `env`, `depends`, `priority` and `workdir`. The key '' takes the folder's name alone.
test_folders = [
  'architecture', 'bench', 'command-line', 'compatibility', 'contracts', 'docs', 'embedding',
  'exercise', 'finite-differences', 'fuzz', 'gpu', 'filter', 'greeks', 'language', 'pairs', 'plots',
  'prelude', 'python', 'repl', 'sampling', 'statistics', 'steps', 'tables', 'validation',
]

test_python = find_program('python3')
cmocka = dependency('cmocka', required: get_option('tests'))
case_runner = files('support/cases.py')
test_variables = {
  'SPLC': splc.full_path(),
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'PYTHONDONTWRITEBYTECODE': '1',
  'SANITIZERS': get_option('b_sanitize'),
}
suite_variables = {'compiler': {'SPL_DEVICE': 'reference'}, 'device': {'SPL_DEVICE': 'best'}}
# These spend their time on many paths or seeds of code that other tests run under the sanitizers.
slow_tests = [
  'contracts-cases', 'contracts-trees', 'exercise-cases-interpreted', 'exercise-fit-error',
  'filter-classes', 'filter-kalman', 'finite-differences-cases',
  'finite-differences-honesty', 'greeks-cases-interpreted', 'language-examples-interpreted',
  'prelude-models', 'prelude-sweeps', 'sampling-programs-interpreted', 'statistics-coverage',
  'statistics-heavy-tails', 'steps-nudges',
]
# These sweeps take five minutes of CPU time, for which CI has no room. `.ci/run sweeps` runs them.
sweeps = ['contracts-trees', 'greeks-sweep', 'steps-own-steps']

foreach folder : test_folders
  compiler_tests = {}
  device_tests = {}
  subdir(folder)

  foreach suite, table : {'compiler': compiler_tests, 'device': device_tests}
    foreach key, entry : table
      name = key == '' ? folder : folder + '-' + key.replace('_', '-')
      if suite == 'compiler' and key in device_tests
        name += '-interpreted'
      endif
      script = entry.get('script', [])
      if 'script' not in entry and 'program' not in entry
        script = files(folder / 'test_' + key + '.py')
      endif
      test(name, entry.get('program', test_python),
        args: [script, entry.get('args', [])],
        env: test_variables + suite_variables[suite] + entry.get('env', {}),
        depends: [splc, entry.get('depends', [])],
        priority: entry.get('priority', 0),
        suite: [suite, folder, name in slow_tests ? 'slow' : [], name in sweeps ? 'sweep' : []],
        timeout: 900,
        workdir: entry.get('workdir', meson.project_build_root()),
      )
    endforeach
  endforeach
endforeach
