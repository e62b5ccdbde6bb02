"""The whole of a tiny `splc run`, with an empty cache of kernels, a filled one, and no kernel."""

import tempfile
from functools import partial

from measure import run_rounds, summary, watched
from workloads.asian import MODEL

PATHS = 1000
# Where PoCL, NVIDIA's driver and those that follow the XDG convention keep their kernels.
CACHE_VARIABLES = "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"


def time_with(build, cache, *variables):
    caches = (f"{name}={cache}" for name in CACHE_VARIABLES)
    run = watched("env", *caches, *variables, *MODEL.splc(build, PATHS))
    MODEL.rate("SPL", run.report, PATHS)
    return 1000 * run.seconds


def time_cold(build, *variables):
    with tempfile.TemporaryDirectory() as cache:
        return time_with(build, cache, *variables)


def study(build, rounds):
    print(f"the Asian on {PATHS:,} paths, from starting splc until it exits")
    with tempfile.TemporaryDirectory() as cache:
        runs = {"cold": partial(time_cold, build), "warm": partial(time_with, build, cache)}
        runs["no device named"] = partial(time_cold, build, "SPL_DEVICE=")
        figures = run_rounds(runs, rounds)
    print("  median (range), in milliseconds")
    for name, values in figures.items():
        print(f"  {name}{summary(values, 0)}".rstrip())
