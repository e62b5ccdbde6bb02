compiler_tests = {
  'arguments': {}, 'batches': {}, 'encodings': {}, 'layouts': {}, 'reading': {}, 'resaved': {},
}
device_tests = {'device': {}}
