compiler_sources += files(
  'corners.c',
  'dependence.c',
  'derived.c',
  'doubts.c',
  'greeks.c',
  'ladder.c',
  'moves.c',
  'stencil.c',
  'warp.c',
)
