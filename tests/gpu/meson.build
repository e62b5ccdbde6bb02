# The peers need no device, but nothing of theirs could run under the sanitizers.
device_tests = {
  'package': with_faulty_driver,
  'peers': {
    'env': {'PYTHONPATH': meson.current_source_dir() / '..' / 'bench'},
    'priority': 1,
  },
}

mock_gpu = shared_module('mock_gpu', 'mock_gpu.c', c_args: '-D_GNU_SOURCE',
  dependencies: [system_dependencies, libdl])
with_mock_gpu = {'env': {'MOCK_GPU': mock_gpu.full_path()}, 'depends': mock_gpu, 'priority': 1}

device_tests += {'launches': with_mock_gpu, 'digits': with_mock_gpu}
if cmocka.found()
  program = executable('test_reducer', 'test_reducer.c', dependencies: unit_support)
  compiler_tests = {'reducer': {'program': program}}
  device_tests += {'reducer': {'program': program}}
endif
