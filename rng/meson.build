rng_include = include_directories('.')
rng_sources = [
  files('streams.c', 'tables.c'),
  custom_target(input: 'sobol/joe-kuo-4096.txt', output: 'embedded_directions.h', command: embed),
]
rng_kernel_sources = files('dialect.cl', 'wide.cl', 'lanes.cl', 'mwc64x.cl', 'path.cl')
mrg32k3a_source = files('mrg32k3a.cl')
sobol_source = files('sobol.cl')

sobol_licence = files('sobol/LICENSE')
