cli_sources += [
  files('findings.c', 'suite.c', 'validate.c', 'verdict.c'),
  custom_target(
    input: [
      'cases/maths.spl',
      'cases/sampling.spl',
      'cases/vectors.spl',
      'cases/models.spl',
      'cases/greeks.spl',
      'cases/statistics.spl',
    ],
    output: 'embedded_cases.h',
    command: embed,
  ),
]
