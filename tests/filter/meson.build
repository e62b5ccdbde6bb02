cases = {'script': case_runner, 'args': ['--reference', meson.current_source_dir()]}
compiler_tests = {'cases': cases, 'classes': {}, 'kalman': {}, 'scouts': {}}
device_tests = {
  'sharing': with_mock_gpu + {
    'env': with_mock_gpu['env'] + {
      'HAS_MPI': mpi.found().to_string(), 'WITHOUT_F64': without_f64.full_path(),
    },
    'depends': [mock_gpu, without_f64, mpi.found() ? splc_mpi : []],
  },
}
