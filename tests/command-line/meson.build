libdl = cc.find_library('dl', required: false)
without_f64 = shared_module('without_f64', 'without_f64.c', c_args: '-D_GNU_SOURCE',
  dependencies: [system_dependencies, libdl])
faulty_driver = shared_module('faulty_driver', 'faulty_driver.c', c_args: '-D_GNU_SOURCE',
  dependencies: [system_dependencies, libdl])
listed_devices = shared_module('listed_devices', 'listed_devices.c',
  dependencies: system_dependencies)
strange_driver = shared_module('strange_driver', 'strange_driver.c', c_args: '-D_GNU_SOURCE',
  dependencies: [system_dependencies, libdl])
with_strange_driver = {
  'env': {'STRANGE_DRIVER': strange_driver.full_path()},
  'depends': strange_driver,
}
with_faulty_driver = {
  'env': {'FAULTY_DRIVER': faulty_driver.full_path()},
  'depends': faulty_driver,
  'priority': 1,
}

compiler_tests = {
  'arguments': {}, 'case_runner': {}, 'limits': {}, 'output': {}, 'streams': {}, 'text': {},
}
device_tests = {
  'build_log': with_strange_driver,
  'devices': {'priority': 1},
  'faults': with_faulty_driver,
  'first_answer': with_faulty_driver,
  'precision': {'env': {'WITHOUT_F64': without_f64.full_path()}, 'depends': without_f64},
  'races': {'priority': 1},
  'ranking': {'env': {'LISTED_DEVICES': listed_devices.full_path()}, 'depends': listed_devices},
  'remedies': with_strange_driver,
  'terminal': {'priority': 1},
}
