device_tests = {
  '': {'script': files('run.py'), 'depends': mpi.found() ? splc_mpi : [], 'priority': 1},
}
