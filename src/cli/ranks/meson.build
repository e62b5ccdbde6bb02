# Finds any MPI. The compiler wrapper comes first, since it belongs to the `mpirun` beside it, and
# those of Open MPI, MPICH and their kin all answer -show. Meson's own search knows only some.
mpi = dependency('', required: false)
if get_option('mpi').disabled()
  subdir_done()
endif

shown = run_command('sh', '-c',
  'line=$("${MPICC:-mpicc}" -show) && eval "set -- $line" && printf "%s\\n" "$@"', check: false)
if shown.returncode() == 0 and not meson.is_cross_build()
  mpi_compile_args = []
  mpi_link_args = []
  last = ''
  foreach word : shown.stdout().split('\n')
    if word.startswith('-I')
      mpi_compile_args += '-isystem' + word.substring(2)
    elif last == '-Xlinker'
      mpi_link_args += '-Wl,' + word
    elif word.startswith('-L') or word.startswith('-l') or word.startswith('-Wl,')
      mpi_link_args += word
    endif
    last = word
  endforeach
  wrapped = declare_dependency(compile_args: mpi_compile_args, link_args: mpi_link_args)
  if cc.has_function('MPI_Ibcast', prefix: '#include <mpi.h>', dependencies: wrapped)
    mpi = wrapped
  endif
endif

if not mpi.found()
  mpi = dependency('mpi-c', 'ompi-c', 'mpich', 'mvapich', 'mvapich2', 'impi',
    required: get_option('mpi'), include_type: 'system')
endif
