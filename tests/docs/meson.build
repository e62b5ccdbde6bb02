docs_python = find_program('python3')

test('snippets', docs_python, args: [files('run.py'), splc], suite: 'docs', timeout: 900)
test('snippet checks', docs_python, args: [files('test_snippets.py'), splc], suite: 'docs')
