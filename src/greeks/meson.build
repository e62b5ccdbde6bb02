compiler_sources += files(
  'corners.c',
  'dependence.c',
  'derived.c',
  'greeks.c',
  'moves.c',
  'stencil.c',
  'warnings.c',
  'warp.c',
)
