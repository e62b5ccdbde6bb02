rng_include = include_directories('.')
rng_sources = files('streams.c')
rng_kernel_sources = files('lanes.cl', 'mwc64x.cl')
