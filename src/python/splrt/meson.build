sources = files(
  '__init__.py', '_native.pyi', 'arguments.py', 'books.py', 'calibration.py', 'cells.py',
  'entry.py', 'errors.py', 'jobs.py', 'lexer.py', 'library.py', 'names.py', 'notebook.py',
  'plots.py', 'program.py', 'py.typed', 'result.py', 'samples.py', 'tables.py', 'targets.py',
)

# Only a wheel installs it. The copies make the build's src/python a folder to import from.
python_package = [
  python.extension_module('_native', native_sources,
    include_directories: public_include,
    dependencies: [
      cells,
      python.dependency(include_type: 'system'),
      dependency('OpenCL').partial_dependency(compile_args: true, includes: true),
      dependency('threads'),
      libm,
    ],
    link_args: native_link_arguments,
    install: is_wheel,
    subdir: 'splrt',
  ),
]
foreach source : sources
  python_package += custom_target(input: source, output: '@PLAINNAME@', build_by_default: true,
    command: ['cp', '@INPUT@', '@OUTPUT@'])
endforeach
if is_wheel
  python.install_sources(sources, subdir: 'splrt', pure: false)
  python.install_sources(sobol_licence, subdir: 'splrt/sobol', pure: false)
endif
