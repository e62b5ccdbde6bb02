# The peers that run.py times beside SPL. Only run.py builds them: timings are not tests.
peer_support = files('peers/peer.c')

# Without contraction, which the product forgoes, a peer would be slower than its users' builds.
peer_arguments = ['-ffp-contract=fast']
tuned_arguments = cc.get_supported_arguments('-Ofast', '-march=native', '-fveclib=libmvec')

bench_peers = [
  executable('asian_plain', 'peers/asian_plain.c', peer_support,
    c_args: peer_arguments + '-O2',
    dependencies: libm,
    build_by_default: false,
  ),
  executable('formula_spl', 'peers/formula_spl.c', 'peers/formula.c', peer_support,
    dependencies: [splrt_static_dep, libm],
    build_by_default: false,
  ),
  executable('call_spl', 'peers/call_spl.c', peer_support,
    dependencies: [splrt_static_dep, libm],
    build_by_default: false,
  ),
  executable('fma_rate', 'peers/fma_rate.c', peer_support,
    dependencies: system_dependencies,
    build_by_default: false,
  ),
]

bench_openmp = dependency('openmp', required: false)
if bench_openmp.found()
  foreach model : ['asian', 'basket', 'european', 'filter', 'formula', 'heston', 'libor',
                   'localvol', 'note']
    bench_peers += executable(model + '_tuned', 'peers' / model + '_tuned.c', peer_support,
      model == 'formula' ? 'peers/formula.c' : [],
      c_args: peer_arguments + tuned_arguments,
      dependencies: [libm, bench_openmp],
      build_by_default: false,
    )
  endforeach
  bench_peers += executable('triad', 'peers/triad.c',
    c_args: tuned_arguments,
    dependencies: bench_openmp,
    build_by_default: false,
  )
  bench_peers += executable('filter_plain', 'peers/filter_plain.c', peer_support,
    c_args: peer_arguments + '-O2',
    dependencies: [libm, bench_openmp],
    build_by_default: false,
  )
endif

alias_target('bench-peers', bench_peers + (has_python ? python_package : []))

compiler_tests = {'measure': {}}
