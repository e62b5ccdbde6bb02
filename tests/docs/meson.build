compiler_tests = {'refresh': {'args': splc.full_path()}, 'snippets': {'args': splc.full_path()}}
device_tests = {'': {'script': files('run.py'), 'args': splc.full_path(), 'priority': 2}}
