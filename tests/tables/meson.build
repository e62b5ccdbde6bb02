foreach name : ['reading', 'resaved', 'arguments', 'layouts', 'encodings', 'batches']
  test('tables-' + name, test_python, args: files('test_@0@.py'.format(name)),
    env: compiler_test_variables, depends: splc, suite: 'compiler', timeout: 300)
endforeach

test('tables-device', test_python, args: files('test_device.py'), env: test_variables,
  depends: splc, suite: 'device', timeout: 600)
