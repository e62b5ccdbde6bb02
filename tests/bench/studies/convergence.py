"""The Asian's standard error against time, for each way of sampling."""

import statistics
from functools import partial

import chart
from measure import SETTINGS, STANDARD_ERRORS, BenchmarkError, report_of, run_rounds, summary
from workloads.asian import MODEL

TOLERANCE = 3e-5
CAP = 10**10
METHODS = {
    "Sobol": ["--rng", "sobol"],
    "MWC64X": [],
    "MWC64X, antithetic": ["--antithetic"],
    "MRG32k3a": ["--rng", "mrg32k3a"],
}
CURVE_PATHS = [4**power for power in range(6, 11)]


def measure(build, paths, *options):
    """Returns the seconds and the standard error of a run that is right."""
    report = report_of(*MODEL.splc(build, paths, *options))
    (output,) = report["outputs"]
    if abs(output["mean"] - MODEL.reference.mean) > STANDARD_ERRORS * output["stderr"]:
        raise BenchmarkError(f"{options}: the mean is {output['mean']} ± {output['stderr']}")
    return report["seconds"]["run"], output["stderr"]


def time_to_reach(build, tolerance, options, seeds):
    seconds, error = measure(build, CAP, *options, "--tolerance", tolerance, "--seed", next(seeds))
    if error > tolerance:
        raise BenchmarkError(f"{options}: the run stopped at an error of {error}")
    return seconds


def curve(build, options, rounds):
    points = []
    for paths in CURVE_PATHS:
        runs = [measure(build, paths, *options, "--seed", seed) for seed in range(rounds)]
        points.append(tuple(map(statistics.median, zip(*runs, strict=True))))
    return points


def study(build, rounds):
    tolerance = TOLERANCE / SETTINGS.scale**0.5
    print(f"the Asian with --tolerance {tolerance:.2g}, on a new seed each round")
    runs = {
        name: partial(time_to_reach, build, tolerance, METHODS[name], iter(range(rounds + 1)))
        for name in ("Sobol", "MWC64X")
    }
    seconds = run_rounds(runs, rounds)
    print("  median (range), in seconds")
    for name, values in seconds.items():
        print(f"  {name:<7}{summary(values, 3)}".rstrip())
    gains = [slow / fast for fast, slow in zip(*seconds.values(), strict=True)]
    print(f"  Sobol is {' '.join(summary(gains, 0).split())} times sooner")

    if SETTINGS.chart:
        curves = {name: curve(build, options, rounds) for name, options in METHODS.items()}
        picture = chart.draw_convergence(curves, SETTINGS.machine)
        SETTINGS.chart.with_name("convergence.svg").write_text(picture, encoding="utf-8")
