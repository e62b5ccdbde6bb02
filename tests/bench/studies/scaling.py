"""How SPL's time and memory grow with the paths and the steps, and its speed with the cores."""

import statistics
from functools import partial

from measure import default_device, on_cores, processors, run_rounds, scaled, summary, watched
from workloads.asian import MODEL, TEN_TIMES_THE_STEPS

MOST_ROUNDS = 3


def measure_run(build, model, paths, prefix=()):
    run = watched(*prefix, *model.splc(build, paths))
    model.rate("SPL", run.report, paths)
    return run.report["seconds"]["run"], run.peak_bytes


def study(build, rounds):
    paths, cores = scaled(MODEL.paths), len(processors())
    print(f"the Asian, from {paths:,} paths of {MODEL.steps} steps on {cores} cores")
    runs = {
        "as it is": partial(measure_run, build, MODEL, paths),
        "10 times the paths": partial(measure_run, build, MODEL, 10 * paths),
        "10 times the steps": partial(measure_run, build, TEN_TIMES_THE_STEPS, paths),
    }
    if cores > 1 and default_device(build).kind == "cpu":
        runs["on one core"] = partial(measure_run, build, MODEL, paths, on_cores(1))
    figures = run_rounds(runs, min(rounds, MOST_ROUNDS))

    print("  median (range) of seconds, and of times as long as the first; peak memory")
    usual = [seconds for seconds, _ in figures["as it is"]]
    for name, results in figures.items():
        seconds, peaks = zip(*results, strict=True)
        ratios = [a / b for a, b in zip(seconds, usual, strict=True)]
        megabytes = statistics.median(peaks) / 1e6
        print(f"  {name:<18}{summary(seconds, 3)}{summary(ratios, 2)}{megabytes:5.0f} MB")
