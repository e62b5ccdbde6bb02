interpreted = files('ties.spl', 'tested-dates.spl', 'average.spl', 'own-dates.spl')
compiler_tests = {
  'cases': {'script': case_runner, 'args': ['--reference', interpreted]},
  'nudges': {},
}
device_tests = {
  'bias': {},
  'cases': {'script': case_runner, 'args': files('own-steps.spl', 'own-dates.spl', 'ties.spl')},
  'own_steps': {},
}
