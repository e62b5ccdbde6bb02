# references/ derives the expected values, and only it needs QuantLib and SciPy.
interpreted = files('formulas.spl', 'domains.spl', 'refusals.spl', 'dates.spl', 'processes.spl',
  'limits.spl')
compiler_tests = {
  'cases': {'script': case_runner, 'args': ['--reference', interpreted]},
  'fit': {'args': '--reference'},
  'lookups': {'args': '--reference'},
  'models': {
    'script': case_runner, 'args': ['--reference', files('smiles.spl', 'insurance.spl')],
  },
  'sweeps': {},
  'manual': {'script': files('manual.py')},
}
device_tests = {
  'cases': {'script': case_runner, 'args': files('stepping.spl', 'lanes.spl')},
  'fit': {},
  'lookups': {},
}
