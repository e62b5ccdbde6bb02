# Python itself is not built with the sanitizers, so these count as needing a device.
if not has_python
  subdir_done()
endif

# They run in the Python that the package was built for.
foreach name : ['guest', 'interface', 'notebook', 'pairs', 'wheel']
  device_tests += {name: {
    'program': python,
    'args': files('test_' + name + '.py'),
    'env': {
      'PYTHONPATH': ':'.join([
        meson.project_build_root() / 'src/python', meson.current_source_dir() / '../support',
      ]),
      'MPLBACKEND': 'agg',
      'OPENBLAS_NUM_THREADS': '1',
    },
    'depends': python_package,
    'priority': name == 'wheel' ? 1 : 0,
  }}
endforeach
