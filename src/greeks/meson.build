compiler_sources += files(
  'corners.c',
  'dependence.c',
  'derived.c',
  'gaps.c',
  'greeks.c',
  'moves.c',
  'rough.c',
  'scales.c',
  'stencil.c',
  'warnings.c',
  'warp.c',
)
