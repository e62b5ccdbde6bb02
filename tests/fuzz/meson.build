fuzz_link_args = ['-Wl,--wrap=fopen64,--wrap=access,--wrap=realpath']
# tests/fuzz/run makes such a build.
has_fuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')

fuzz_harness = static_library('fuzz_harness', 'harness.c', 'command.c', '../../src/cli/ranks/alone.c',
  include_directories: include_directories('../../src/cli'),
  dependencies: cli_dependencies,
  link_with: cli_library,
)

foreach name : ['program', 'arguments', 'csv']
  target = executable('fuzz_' + name, name + '.c', has_fuzzer ? [] : 'replay.c',
    link_with: fuzz_harness,
    dependencies: cli_dependencies,
    link_args: fuzz_link_args + (has_fuzzer ? ['-fsanitize=fuzzer'] : []),
  )
  if not has_fuzzer
    corpus = meson.current_source_dir() / 'corpus' / name
    compiler_tests += {name: {'program': target, 'args': corpus}}
  endif
endforeach
