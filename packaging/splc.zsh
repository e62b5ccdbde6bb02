#compdef splc

local context state state_descr line
local -A opt_args
local -a subcommands=(
    'run:estimate an entry of a file'
    'eval:estimate one expression'
    'check:parse and type-check a file'
    'emit:print the OpenCL source'
    'plot:draw sample paths or a histogram'
    'repl:start the interactive prompt'
    'devices:list the devices'
    'validate:check the device against reference values'
)

_arguments \
    '--paths=[how many paths]:paths:' \
    '--dt=[the longest time step]:step:' \
    '--seed=[any 64-bit value]:seed:' \
    '--device=[where to run]:device:(gpu cpu reference)' \
    '--lanes=[paths for each work-item]:lanes:(1 2 4 8 16)' \
    '--precision=[the arithmetic along a path]:precision:(f64 f32)' \
    '--rng=[the generator]:generator:(mwc64x mrg32k3a sobol)' \
    '--antithetic[mirrored pairs of paths]' \
    '--tolerance=[stop at this standard error]:error:' \
    '--quantiles=[quantiles and tail means]:levels:' \
    '--bias[estimate the error from the time step]' \
    '--training-paths=[paths to fit exercise rules and forecasts on]:count:' \
    '--degree=[degree of the fitted polynomials]:degree:' \
    \*'--greeks=[derivatives by these parameters]:parameters:(all)' \
    \*'--greek-method=[how Greeks are taken]:method:(adjoint bump)' \
    \*'--bump=[how far a bumped parameter moves]:sizes:' \
    '--mpi[share the work among the ranks of mpirun]' \
    '--format=[how to print results]:format:(text json csv)' \
    '--batch=[a result for each row of a table]:table:_files' \
    \*'--map=[read a column of text as numbers]:mapping:' \
    '--decimal=[the decimal mark of tables]:mark:(point comma)' \
    '--dates=[the order of dates in tables]:order:(dmy mdy)' \
    '--encoding=[the encoding of tables]:encoding:(UTF-8 UTF-16LE windows-1250 windows-1251 windows-1252)' \
    '--ir[with emit, print the fused IR]' \
    '--until=[with plot, the last time to draw]:time:' \
    '-o[write to a file]:file:_files' \
    '(- : *)--help[print a summary]' \
    '(- : *)--version[print the version]' \
    '1:command:->command' \
    '2:file:->file' \
    '*:argument:' && return

case $state in
command) _describe command subcommands ;;
file) [[ $line[1] != (eval|devices|validate) ]] && _files -g '*.spl(-.)' ;;
esac
