# The prelude: the names that every program starts with, in the order that `:browse` lists them.
# A signature with no definition declares a built-in. Names that start with _ are private.
# The comment above a name is its manual: tests/prelude/manual.py makes docs/prelude.md of them.
compiler_sources += custom_target(
  input: [
    'numbers.spl',
    'logic.spl',
    'distributions.spl',
    'samplers.spl',
    'traces.spl',
    'vectors.spl',
    'market.spl',
    'processes.spl',
    'stocks.spl',
    'rates.spl',
    'formulas.spl',
    'exercise.spl',
  ],
  output: 'embedded_prelude.h',
  command: embed,
)

# A library is loaded only by `import NAME`; src/syntax/load.c lists them.
compiler_sources += custom_target(input: 'contracts.spl', output: 'embedded_contracts.h',
  command: embed)
