compiler_tests = {
  'arguments': {}, 'batches': {}, 'encodings': {}, 'layouts': {}, 'mixed': {}, 'reading': {},
  'resaved': {},
}
device_tests = {'device': {}}
