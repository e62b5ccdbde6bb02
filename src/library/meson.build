# The prelude: the names that every program starts with, in the order that `:browse` lists them.
# A signature with no definition declares a built-in. Names that start with _ are private.
# The comment above a name is its manual: tests/prelude/manual.py makes docs/prelude.md of them.
prelude = files(
  'numbers.spl',
  'logic.spl',
  'distributions.spl',
  'samplers.spl',
  'losses.spl',
  'densities.spl',
  'quantiles.spl',
  'traces.spl',
  'vectors.spl',
  'market.spl',
  'processes.spl',
  'stocks.spl',
  'smiles.spl',
  'rates.spl',
  'g2.spl',
  'formulas.spl',
  'implied.spl',
  'fourier.spl',
  'roots.spl',
  'exercise.spl',
  'filter.spl',
)
compiler_sources += [
  custom_target(input: prelude, output: 'embedded_prelude.h', command: embed),
  custom_target(input: prelude, output: 'prelude_index.h',
    command: [find_program('index.py'), '@OUTPUT@', '@INPUT@']),
]

# A library is loaded only by `import NAME`; src/syntax/load.c lists them.
foreach name : ['calendars', 'contracts']
  compiler_sources += custom_target(input: name + '.spl', output: 'embedded_' + name + '.h',
    command: embed)
endforeach
