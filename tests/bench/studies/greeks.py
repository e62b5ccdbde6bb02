"""What Greeks cost, as a multiple of the price alone."""

import csv
import math
from functools import partial

from measure import ROOT, STANDARD_ERRORS, BenchmarkError, report_of, run_rounds, scaled, summary
from workloads import asian, libor

# From differences of the deterministic recursion in references.py.
ASIAN_GREEKS = {"s": 0.103076, "v": 0.177743, "r": 0.187058}
# No Greek here has a standard deviation of this many times its size, so noise cannot pass.
MOST_NOISE = 5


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


def seconds(build, model, wanted):
    paths, parameters = scaled(model.paths), dict.fromkeys(name.split("[")[0] for name in wanted)
    report = report_of(*model.splc(build, paths, *(f"--greeks={name}" for name in parameters)))
    model.rate("SPL", report, paths)
    check_greeks(report, wanted)
    return report["seconds"]["run"]


def study(build, rounds):
    print("the time for a price and its Greeks")
    print("  median (range) of seconds, and of times as long as the price alone")
    for title, model, wanted, target in [
        ("all 80 LIBOR deltas", libor.MODEL, libor_deltas(), 4),
        ("Asian delta, vega, rho", asian.MODEL, ASIAN_GREEKS, 2.5),
    ]:
        run = partial(seconds, build, model)
        figures = run_rounds({"alone": partial(run, {}), "both": partial(run, wanted)}, rounds)
        ratios = [a / b for a, b in zip(figures["both"], figures["alone"], strict=True)]
        cells = summary(figures["both"], 3) + summary(ratios, 2)
        print(f"  {title:<24}{cells}target: at most {target}", flush=True)
