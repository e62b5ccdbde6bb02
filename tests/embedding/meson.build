embed_examples = meson.project_source_root() / 'examples/embed'

# Each of these stands between the library and the real function; see injection.h.
embed_wrapped = [
  'arena_allocate', 'calloc', 'fclose', 'fopen64', 'free', 'malloc', 'realloc',
  'clBuildProgram', 'clCreateBuffer', 'clCreateCommandQueue', 'clCreateContext', 'clCreateKernel',
  'clCreateProgramWithSource', 'clEnqueueNDRangeKernel', 'clEnqueueReadBuffer', 'clFinish',
  'clEnqueueMapBuffer', 'clEnqueueUnmapMemObject',
  'clEnqueueCopyBuffer', 'clEnqueueFillBuffer', 'clEnqueueWriteBuffer',
  'clFlush', 'clGetDeviceIDs', 'clGetDeviceInfo', 'clGetEventInfo', 'clGetKernelWorkGroupInfo',
  'clGetPlatformIDs', 'clGetPlatformInfo', 'clGetProgramBuildInfo', 'clGetProgramInfo',
  'clReleaseCommandQueue', 'clReleaseContext', 'clReleaseEvent',
  'clReleaseKernel', 'clReleaseMemObject', 'clReleaseProgram', 'clSetKernelArg', 'clWaitForEvents',
]

embed_programs = []
foreach name : ['price', 'calibrate', 'figures']
  embed_programs += executable(name, embed_examples / name + '.c', dependencies: splrt_shared_dep)
endforeach

compiler_tests = {
  'manual': {},
  'symbols': {
    'depends': [splrt_shared, splrt_static],
    'env': {
      'SHARED_LIBRARY': splrt_shared.full_path(),
      'STATIC_LIBRARY': splrt_static.full_path(),
      'OPTIMISATION': get_option('optimization'),
      'WRAPPED': ' '.join(embed_wrapped),
    },
  },
}
device_tests = {
  'examples': {
    'depends': embed_programs,
    'env': {
      'EXAMPLE_PROGRAMS': meson.current_build_dir(),
      'SHARED_LIBRARY': splrt_shared.full_path(),
    },
  },
  'install': {'priority': 2},
}

if not cmocka.found()
  subdir_done()
endif

embed_wrapping = []
foreach name : embed_wrapped
  embed_wrapping += '-Wl,--wrap=' + name
endforeach

embed_tests = {
  'failures': executable('test_failures',
    'test_failures.c', 'scenarios.c', 'injection.c', 'injection_opencl.c', 'host.c',
    c_args: '-DASIAN_FILE="@0@"'.format(meson.project_source_root() / 'examples/asian.spl'),
    include_directories: internal_include,
    link_with: internals,
    link_args: embed_wrapping,
    dependencies: [cmocka, system_dependencies],
  ),
}
foreach name : ['interface', 'guest', 'cancellation', 'tables', 'rows']
  embed_tests += {
    name: executable('test_' + name, 'test_' + name + '.c', 'host.c',
      dependencies: [splrt_shared_dep, cmocka, dependency('threads'), libm]),
  }
endforeach

# A locale made here, as few systems have a German one installed.
embed_locale = custom_target(
  output: 'decimal-comma',
  command: [test_python, files('make_locale.py'), '@OUTPUT@'],
  build_by_default: true,
)

foreach name, program : embed_tests
  entry = {
    'program': program,
    'env': {'LOCPATH': meson.current_build_dir()},
    'depends': embed_locale,
  }
  compiler_tests += {name: entry + {'args': 'reference'}}
  if name != 'interface'
    device_tests += {name: entry + {'args': 'default'}}
  endif
endforeach
