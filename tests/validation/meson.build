compiler_tests = {'validate': {'args': 'Interpreter'}}
device_tests = {'validate': with_faulty_driver + {'args': 'Device'}}
