test('coefficients', test_python, args: files('test_coefficients.py'), env: test_variables,
  suite: 'compiler')
test('folders', test_python, args: files('test_folders.py'), env: test_variables,
  suite: 'compiler')

cmocka = dependency('cmocka', required: get_option('tests'))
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

foreach name : ['base', 'syntax', 'types', 'listings', 'verify', 'grid', 'moments', 'generators']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: unit_support),
    env: compiler_test_variables, suite: 'compiler')
endforeach

test_kernel_functions = executable('test_kernel_functions', 'test_kernel_functions.c', 'prober.c',
  custom_target(input: kernel_functions + files('probes.cl'), output: 'embedded_probes.h',
    command: embed),
  dependencies: unit_support,
)
test('kernel-functions-host', test_kernel_functions, suite: 'compiler', timeout: 120)
foreach words : [['1'], ['16'], ['1', 'f32'], ['16', 'f32']]
  test('kernel-functions-lanes-' + '-'.join(words), test_kernel_functions, args: words,
    env: test_variables, suite: 'device', timeout: 120)
endforeach
