public_include = include_directories('include')
runtime_include = include_directories('.')
embed = [find_program('embed.py'), '@OUTPUT@', '@INPUT@']

# Each builds on those before it.
kernel_functions = rng_kernel_sources + files(
  'kernel/coefficients.cl',
  'kernel/format.cl',
  'kernel/exp.cl',
  'kernel/maths.cl',
  'kernel/variates.cl',
  'kernel/grid.cl',
  'kernel/tables.cl',
  'kernel/logic.cl',
  'kernel/gather.cl',
  'kernel/moments.cl',
)

runtime_sources = [
  files(
    'devices.c',
    'driver.c',
    'estimate.c',
    'fault.c',
    'kernel.c',
    'launcher.c',
    'session.c',
  ),
  custom_target(
    input: kernel_functions + files('kernel/estimate.cl'),
    output: 'embedded_kernel.h',
    command: embed,
  ),
]
