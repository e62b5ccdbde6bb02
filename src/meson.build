compiler_sources = [parser, lexer]
subdir('library')
subdir('base')
subdir('syntax')
subdir('types')
subdir('ir')
subdir('chain')
subdir('fit')
subdir('lower')
subdir('passes')
subdir('derive')
subdir('opencl')
subdir('plan')
subdir('greeks')
subdir('engine')
subdir('formula')
subdir('filter')
subdir('montecarlo')
subdir('pde')
subdir('compare')
subdir('api')

internal_include = [
  include_directories('.'),
  public_include,
  runtime_include,
  rng_include,
  grammar_include,
]

# Compiled once, for both forms of libsplrt and for the unit tests.
internals = static_library('internals', compiler_sources, runtime_sources, rng_sources,
  include_directories: internal_include,
  dependencies: system_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  c_args: cc.get_supported_arguments(
    # objcopy cannot hide the names in link-time bytecode.
    '-fno-lto',
    # With these, GCC makes vector code of the interpreter's operators. They change no digit.
    '-fno-trapping-math',
    '-ftree-vectorize',
  ),
)
