cli_sources = [
  files(
    'command_line.c',
    'interrupt.c',
    'main.c',
    'messages.c',
    'output.c',
    'progress.c',
    'report.c',
    'report_text.c',
    'settings.c',
  ),
  custom_target(input: 'help.txt', output: 'embedded_help.h', command: embed),
]
