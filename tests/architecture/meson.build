compiler_tests = {'coefficients': {}, 'folders': {}}

if not cmocka.found()
  subdir_done()
endif

unit_support = declare_dependency(
  sources: parser[1],
  include_directories: internal_include,
  link_with: [
    static_library('unit_support', 'support.c',
      include_directories: internal_include, dependencies: cmocka),
    internals,
  ],
  dependencies: [cmocka, system_dependencies],
)

foreach name : [
  'base', 'syntax', 'types', 'listings', 'verify', 'grid', 'moments', 'generators', 'remedies',
]
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: unit_support)
  compiler_tests += {name: {'program': program}}
endforeach

test_kernel_functions = executable('test_kernel_functions', 'test_kernel_functions.c', 'prober.c',
  custom_target(input: kernel_functions + quantile_source + files('probes.cl'), output: 'embedded_probes.h',
    command: embed),
  dependencies: unit_support,
)
compiler_tests += {'kernel_functions': {'program': test_kernel_functions}}
foreach words : [['1'], ['16'], ['1', 'f32'], ['32'], ['32', 'f32']]
  name = 'kernel_functions-lanes-' + '-'.join(words)
  device_tests += {name: {'program': test_kernel_functions, 'args': words}}
endforeach
