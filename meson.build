project('spl', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-D_DEFAULT_SOURCE',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DSPL_VERSION="@0@"'.format(meson.project_version()),
  # The interpreter must round as the kernels do.
  '-ffp-contract=off',
  '-fno-math-errno',
  cc.get_supported_arguments('-Wshadow', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

libm = cc.find_library('m', required: false)
system_dependencies = [dependency('OpenCL'), dependency('threads'), libm]

# A host that embeds the library needs neither the command nor what that depends on.
has_cli = get_option('cli').disable_auto_if(meson.is_subproject()).allowed()

embed = [find_program('runtime/embed.py'), '@OUTPUT@', '@INPUT@']

subdir('rng')
subdir('runtime')
subdir('grammar')
subdir('src')
subdir('src/cells')
subdir('packaging')

wants_python = get_option('python').disable_auto_if(meson.is_subproject() or not has_cli or get_option('tests').disabled()
  or get_option('b_sanitize') != 'none')
python = import('python').find_installation(required: wants_python)
has_python = python.found() and python.dependency(required: wants_python).found()
if has_python
  subdir('src/python')
endif

if has_cli
  subdir('src/cli')
  splc = executable('splc', 'src/cli/ranks/alone.c', dependencies: cli, install: true)
  subdir('src/cli/ranks')
  if mpi.found()
    splc_mpi = executable('splc-mpi', 'src/cli/ranks/mpi.c', dependencies: [cli, mpi],
      install: true)
  endif
  if meson.can_run_host_binaries()
    subdir('packaging/splc')
  endif
endif

tests = get_option('tests').disable_auto_if(meson.is_subproject())
if tests.require(has_cli, error_message: 'the tests run splc').allowed()
  subdir('tests')
endif
