compare = executable('compare', 'generator/compare.c', parser[1],
  include_directories: internal_include, link_with: internals, dependencies: system_dependencies)

seeds = get_option('b_sanitize') == 'none' ? '0:400' : '0:100'
compiler_tests = {
  'generator': {'script': files('generator/run.py'), 'args': [compare, seeds]},
  'kernels': {},
  'optimised': {},
  'ragged': {},
  'zeros': {},
}
device_tests = {
  'generator': {
    'script': files('generator/run.py'),
    'args': [compare, '0:24', '--pack=12', '--paths=38', '--quick', '--lanes', '1', '16'],
    'priority': 1,
  },
  'lanes': {},
  'optimised': {},
  'ragged': {},
  'zeros': {},
}

# Every .spl file here or in examples/ that has `-- run:` comments is a case; see cases.py.
case_folders = {
  'cases': meson.current_source_dir(),
  'examples': meson.project_source_root() / 'examples',
}
foreach name, place : case_folders
  compiler_tests += {name: {'script': case_runner, 'args': ['--reference', place], 'priority': 1}}
  device_tests += {name: {'script': case_runner, 'args': place, 'priority': 1}}
endforeach
