"""Finite differences: the time to a given error beside QuantLib's, and node-steps a second.

Each side goes up a ladder of meshes, and is timed on the first from which its true error stays
under the target for two rungs, so that a lucky cancellation does not count. QuantLib has several
ladders, with different shares of time steps and nodes, and its fastest counts.
"""

import math
import statistics
from functools import partial

import libraries
from measure import (
    BenchmarkError,
    SkippedError,
    output_of,
    peer,
    report_of,
    run_rounds,
    summary,
)
from monte_carlo import PROGRAMS

RUNGS = 15
HESTON_MESHES = [(10, 40, 10), (10, 40, 20), (6, 60, 12), (20, 30, 15)]
# The entry, its value, the relative error to reach, and QuantLib's first meshes: steps and nodes.
# The values are by Fourier methods; see tests/finite-differences.
RACES = [
    ("put", 4.4778111, 1e-5, [(50, 50), (50, 100), (100, 50)]),
    ("hestonCall", 9.1933183, 1e-4, HESTON_MESHES),
    ("hestonCall", 9.1933183, 1e-5, HESTON_MESHES),
    ("hestonPut", 5.4921714, 4e-4, [(12, 40, 10), (12, 40, 20), (12, 60, 12), (24, 30, 15)]),
]
# The entry, its axes, its value, and a tolerance for each scheme that makes the mesh fine.
RATES = [
    ("spread", 2, 11.559265, {"adi": 2e-5, "explicit": 1e-3}),
    ("basket", 3, 9.556832, {"adi": 1e-2, "explicit": 1e-2}),
]


def solve(build, entry, *options):
    words = "run", PROGRAMS / "pde.spl", entry, "--method=pde", "--format=json", *options
    return report_of(build / "splc", *words)


def spl_rung(build, entry, value, rung):
    report = solve(build, entry, f"--tolerance={value * 3e-3 / 2**rung}")
    return report["outputs"][0]["mean"], report["seconds"]["run"], report["mesh"]


def quantlib_rung(entry, first, rung):
    mesh = [round(count * 2 ** (rung / 3)) for count in first]
    answer = libraries.ask("QuantLib", "finite_differences", entry, *mesh)
    return answer["mean"], answer["seconds"], " x ".join(map(str, mesh[1:]))


def climb(run, value, target, patience):
    """The rung to time, or None if it would take over `patience` seconds."""
    good = []
    for rung in range(RUNGS):
        mean, seconds, mesh = run(rung)
        if abs(mean / value - 1) > target:
            good = []
        elif not good or mesh != good[0][1]:
            good.append((rung, mesh, seconds))
        if len(good) == 2:
            return good[0]
        if not good and seconds > patience:
            break
    return None


def race(build, rounds, entry, value, target, ladders):
    runs, best = {}, math.inf
    found = climb(partial(spl_rung, build, entry, value), value, target, best)
    if not found:
        raise BenchmarkError(f"SPL does not get {entry} to {target}")
    runs["SPL"] = partial(spl_rung, build, entry, value, found[0])
    for first in ladders:
        found = climb(partial(quantlib_rung, entry, first), value, target, min(best, 5))
        if found and found[2] < best:
            best, runs["QuantLib"] = found[2], partial(quantlib_rung, entry, first, found[0])
    figures = run_rounds(runs, rounds)
    print(f"  {entry}, to {target:g} of its value")
    for name, results in figures.items():
        mean, _, mesh = results[0]
        times = summary([1000 * seconds for _, seconds, _ in results], 1)
        print(f"    {name:<9}{times}error {abs(mean / value - 1):.1e} on {mesh} nodes")
    if "QuantLib" in figures:
        ratios = [b[1] / a[1] for a, b in zip(figures["SPL"], figures["QuantLib"], strict=True)]
        print(f"    {'ratio':<9}{summary(ratios, 1)}".rstrip(), flush=True)


def traffic(axes, scheme):
    """The numbers that the passes of runtime/kernel/mesh.cl load and store in one node-step, and
    how many arrays those are in."""
    weights = 2 * axes + axes * (axes - 1) // 2
    stencil, solves, ending = weights + 2.5, 5 * axes, 2.5
    if scheme == "explicit":
        return 2 * (stencil + 1 + ending), 3 + weights
    return 2 * (stencil + solves + ending), 3 + weights + 3 * axes


def rate(build, rounds, entry, axes, value, scheme, tolerance):
    options = f"--scheme={scheme}", f"--tolerance={tolerance}"
    reports = run_rounds({"SPL": partial(solve, build, entry, *options)}, rounds)["SPL"]
    if abs(reports[0]["outputs"][0]["mean"] - value) > tolerance:
        raise BenchmarkError(f"{entry} is {reports[0]['outputs'][0]['mean']}, not {value}")
    measured = statistics.median(r["node_steps"] / r["seconds"]["run"] for r in reports)
    numbers, arrays = traffic(axes, scheme)
    bandwidth = float(output_of(peer(build, "triad"), 8 * arrays * reports[0]["nodes"]))
    bound = bandwidth / (8 * numbers)
    cells = f"{8 * numbers:7.0f}{bandwidth / 1e9:7.0f}{bound / 1e6:7.0f}{measured / 1e6:10.0f}"
    print(f"  {scheme:<10}{reports[0]['mesh']:<14}{cells}", flush=True)


def study(build, rounds):
    print("milliseconds to an error, as the median (range); how many times faster SPL is")
    try:
        for terms in RACES:
            race(build, rounds, *terms)
    except SkippedError as reason:
        print(f"  QuantLib skipped: {reason}")
    print("  bytes a node-step; GB/s of a triad on as much memory; million node-steps a second")
    print(f"  {'scheme':<10}{'mesh':<14}{'bytes':>7}{'GB/s':>7}{'bound':>7}{'measured':>10}")
    for entry, axes, value, tolerances in RATES:
        for scheme, tolerance in tolerances.items():
            rate(build, rounds, entry, axes, value, scheme, tolerance)
