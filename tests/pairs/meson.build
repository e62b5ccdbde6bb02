test('pairs', test_python, args: files('run.py'), env: test_variables,
  depends: mpi.found() ? [splc, splc_mpi] : splc, suite: 'device', timeout: 600, priority: 1)
