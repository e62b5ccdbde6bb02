grammar_include = include_directories('.')

parser = custom_target(
  input: 'parser.y',
  output: ['parser.c', 'parser.h'],
  command: [find_program('bison'), '-Wall', '--defines=@OUTPUT1@', '--output=@OUTPUT0@', '@INPUT@'],
)

lexer = custom_target(
  input: 'lexer.l',
  output: 'lexer.c',
  command: [find_program('flex'), '--outfile=@OUTPUT@', '@INPUT@'],
)
