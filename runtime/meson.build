public_include = include_directories('include')
runtime_include = include_directories('.')

# Each builds on those before it.
kernel_functions = rng_kernel_sources + files(
  'kernel/coefficients.cl',
  'kernel/format.cl',
  'kernel/remedies.cl',
  'kernel/exp.cl',
  'kernel/maths.cl',
  'kernel/variates.cl',
  'kernel/grid.cl',
  'kernel/knots.cl',
  'kernel/tables.cl',
  'kernel/slopes.cl',
  'kernel/logic.cl',
  'kernel/gather.cl',
  'kernel/planes.cl',
  'kernel/search.cl',
  'kernel/moments.cl',
)

mrg32k3a_functions = mrg32k3a_source + files('kernel/sequential.cl')
quantile_source = files('kernel/quantile.cl')
sobol_functions = sobol_source + quantile_source + files('kernel/bridge.cl')

digests_source = files('kernel/digests.cl')

runtime_sources = [
  custom_target(
    input: kernel_functions + files('kernel/routine.cl'),
    output: 'embedded_routine_library.h',
    command: embed,
  ),
  custom_target(
    input: files(
      'kernel/buckets.cl',
      'kernel/digests.cl',
      'kernel/subtrees.cl',
      'kernel/tails.cl',
      'kernel/reduction.cl',
    ),
    output: 'embedded_reduction.h',
    command: embed,
  ),
  custom_target(
    input: files('../rng/dialect.cl', 'kernel/mesh.cl'),
    output: 'embedded_mesh_kernel.h',
    command: embed,
  ),
  custom_target(input: mrg32k3a_functions, output: 'embedded_mrg32k3a.h', command: embed),
  custom_target(input: sobol_functions, output: 'embedded_sobol.h', command: embed),
  files(
    'bytes.c',
    'device/build_log.c',
    'device/cache.c',
    'device/devices.c',
    'device/driver.c',
    'device/launch.c',
    'device/launcher.c',
    'device/mesh.c',
    'device/ranking.c',
    'device/reducer.c',
    'device/rows.c',
    'device/session.c',
    'device/shape.c',
    'device/site.c',
    'device/summaries.c',
    'fault.c',
    'kernel.c',
    'statistics/estimate.c',
    'statistics/quantile.c',
    'statistics/sketch.c',
    'statistics/tail.c',
    'statistics/tally.c',
    'statistics/widening.c',
  ),
  custom_target(
    input: kernel_functions + files('kernel/rounds.cl', 'kernel/estimate.cl'),
    output: 'embedded_kernel.h',
    command: embed,
  ),
  custom_target(
    input: kernel_functions + files('kernel/rows.cl'),
    output: 'embedded_rows_kernel.h',
    command: embed,
  ),
]
