compiler_sources += files(
  'ast.c',
  'builtins.c',
  'layout.c',
  'literal.c',
  'load.c',
  'parse.c',
  'resolve.c',
  'scanner.c',
  'scope.c',
)
