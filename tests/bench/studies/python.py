"""The package splrt, beside C, NumPy, SciPy and QuantLib."""

from functools import partial

import libraries
from measure import ROOT, BenchmarkError, peer, report_of, run_rounds, scaled, summary
from monte_carlo import PROGRAMS

QUOTES = str(ROOT / "examples/python/quotes.csv")
START = {"v0": 0.03, "kappa": 1, "theta": 0.04, "xi": 0.3, "rho": -0.3}
HESTON = [0.04, 1.5, 0.05, 0.5, -0.6]


def milliseconds(title, truths, tolerance, run):
    report = run()
    if any(not abs(a - b) <= tolerance for a, b in zip(report["found"], truths, strict=True)):
        raise BenchmarkError(f"{title}: {report['found']}, not {truths}")
    return 1000 * report["seconds"]


def study(build, rounds):
    ask = partial(partial, libraries.ask, "pandas")
    from_c = partial(report_of, peer(build, "call_spl"), PROGRAMS / "formula.spl")
    quantlib = partial(libraries.ask, "QuantLib", "calibrate", QUOTES, START)
    rows = scaled(1_000_000)
    # The truths and their tolerance, the package, and its peer.
    tasks = {
        "one call of a formula, beside C": ([10.450583572185565], 1e-12, ask("call"), from_c),
        f"a DataFrame of {rows:,} calls, beside SciPy": (
            [0], 1e-10, ask("frame", True, rows), ask("frame", False, rows)),
        "20,000 paths of 252 steps, beside NumPy": (
            [0.03, 0.2], 4.5 * 0.2 / 20_000**0.5, ask("paths", True), ask("paths", False)),
        "Heston fitted to 20 quotes, beside QuantLib": (
            HESTON, 1e-4, ask("calibrate", QUOTES, START), quantlib),
    }  # fmt: skip
    ask("import_from", str(build / "src/python"))()
    print("median (range) of the milliseconds of splrt and of its peer, and of their ratio")
    for title, (truths, tolerance, *runs) in tasks.items():
        timings = {
            i: partial(milliseconds, title, truths, tolerance, run) for i, run in enumerate(runs)
        }
        columns = list(run_rounds(timings, rounds, {}).values())
        if len(columns) == 2:
            columns.append([theirs / ours for ours, theirs in zip(*columns, strict=True)])
        print(f"  {title}\n  {''.join(summary(column, 3) for column in columns)}".rstrip())
