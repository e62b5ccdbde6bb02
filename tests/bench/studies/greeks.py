"""What Greeks cost, as a multiple of the price alone."""

import csv
import math
from functools import partial

from measure import (
    ROOT,
    STANDARD_ERRORS,
    BenchmarkError,
    Reference,
    report_of,
    run_rounds,
    scaled,
    summary,
)
from monte_carlo import PROGRAMS, Model
from workloads import asian, libor

# From differences of the deterministic recursion in references.py.
ASIAN_GREEKS = {"s": 0.103076, "v": 0.177743, "r": 0.187058}
# No Greek here has a standard deviation of this many times its size, so noise cannot pass.
MOST_NOISE = 5

AUTOCALLABLE = Model(
    name="autocallable",
    title="an autocallable on a surface of 60 local volatilities, 156 steps",
    program=PROGRAMS / "autocallable.spl",
    entry="note",
    arguments=[100, [[0.3 - 0.012 * i for i in range(10)]] * 6],
    steps=156,
    dt="1/52",
    # This and the delta are from the quadrature in references.py.
    reference=Reference(99.543525, 13.843726, 156, kurtosis=14.5),
    paths=131_072,
)
AUTOCALLABLE_DELTA = 0.196344
# A jump makes it noisier than the others: this is about twice the standard deviation of a bump's.
MOST_NOISE_OF_DELTA = 3.5


def libor_deltas():
    lines = (ROOT / "tests/greeks/libor_deltas.csv").read_text().splitlines()
    return {f"curve[{row[0]}]": float(row[1]) for row in csv.reader(lines) if row[0].isdigit()}


def check_greeks(report, wanted):
    greeks = {greek["wrt"]: greek for greek in report["outputs"][0].get("greeks", [])}
    if greeks.keys() != wanted.keys():
        raise BenchmarkError(f"the Greeks are {list(greeks)}, not {list(wanted)}")
    for name, value in wanted.items():
        error = min(greeks[name]["stderr"], MOST_NOISE * abs(value) / math.sqrt(report["paths"]))
        if not abs(greeks[name]["mean"] - value) <= STANDARD_ERRORS * error:
            raise BenchmarkError(f"the Greek by {name} is {greeks[name]['mean']}, not {value}")


def checked_report(build, model, *options):
    paths = scaled(model.paths)
    report = report_of(*model.splc(build, paths, *options))
    model.rate("SPL", report, paths)
    return report


def seconds(build, model, wanted):
    parameters = dict.fromkeys(name.split("[")[0] for name in wanted)
    report = checked_report(build, model, *(f"--greeks={name}" for name in parameters))
    check_greeks(report, wanted)
    return report["seconds"]["run"]


def autocallable_seconds(build, delta_errors):
    report = checked_report(build, AUTOCALLABLE, "--greeks=all")
    delta, *vegas = report["outputs"][0]["greeks"]
    if sum(vega["mean"] is not None for vega in vegas) != 60:
        raise BenchmarkError("the autocallable lacks some of its 60 vegas")
    error = min(delta["stderr"], MOST_NOISE_OF_DELTA / math.sqrt(report["paths"]))
    if not abs(delta["mean"] - AUTOCALLABLE_DELTA) <= STANDARD_ERRORS * error:
        raise BenchmarkError(f"the delta is {delta['mean']}, not {AUTOCALLABLE_DELTA}")
    delta_errors.append(delta["stderr"])
    return report["seconds"]["run"]


def print_ratio(title, alone, both, target, rounds):
    figures = run_rounds({"alone": alone, "both": both}, rounds)
    ratios = [a / b for a, b in zip(figures["both"], figures["alone"], strict=True)]
    cells = summary(figures["both"], 3) + summary(ratios, 2)
    print(f"  {title:<24}{cells}target: at most {target}", flush=True)


def study(build, rounds):
    print("the time for a price and its Greeks")
    print("  median (range) of seconds, and of times as long as the price alone")
    for title, model, wanted, target in [
        ("all 80 LIBOR deltas", libor.MODEL, libor_deltas(), 4),
        ("Asian delta, vega, rho", asian.MODEL, ASIAN_GREEKS, 2.5),
    ]:
        run = partial(seconds, build, model)
        print_ratio(title, partial(run, {}), partial(run, wanted), target, rounds)
    errors = []
    alone = partial(seconds, build, AUTOCALLABLE, {})
    print_ratio(
        "autocallable, all 61", alone, partial(autocallable_seconds, build, errors), 12, rounds
    )
    print(
        f"  its delta's error is {max(errors):.4f} at {scaled(AUTOCALLABLE.paths):,} paths;",
        f"target: at most 0.005 at {AUTOCALLABLE.paths:,}",
    )
