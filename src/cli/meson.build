cli_dependencies = [dependency('libedit')]

cli_sources = [
  files(
    'command_line.c',
    'interrupt.c',
    'main.c',
    'messages.c',
    'output.c',
    'progress.c',
    'repl/batch.c',
    'repl/buffer.c',
    'repl/commands.c',
    'repl/complete.c',
    'repl/editor.c',
    'repl/files.c',
    'repl/history.c',
    'repl/input.c',
    'repl/item.c',
    'repl/names.c',
    'repl/repl.c',
    'repl/session.c',
    'repl/set.c',
    'report.c',
    'report_text.c',
    'settings.c',
  ),
  custom_target(input: 'help.txt', output: 'embedded_help.h', command: embed),
]
