# `battery` feeds this to dieharder. That takes too long for a test.
executable('words', 'words.c', include_directories: internal_include, link_with: internals,
  dependencies: system_dependencies)

compiler_tests = {'programs': {'args': 'Interpreter'}}
device_tests = {'programs': {'args': 'Device'}}
