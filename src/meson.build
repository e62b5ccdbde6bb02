compiler_sources = [parser, lexer]
subdir('library')
subdir('base')
subdir('syntax')
subdir('types')
subdir('ir')
subdir('lower')
subdir('passes')
subdir('opencl')
subdir('plan')
subdir('api')

internal_include = [
  include_directories('.'),
  public_include,
  runtime_include,
  rng_include,
  grammar_include,
]

internals = static_library('internals', compiler_sources, runtime_sources, rng_sources,
  include_directories: internal_include,
  dependencies: system_dependencies,
  gnu_symbol_visibility: 'hidden',
)

subdir('cli')
