"""Black and Scholes's formula on a batch, from columns in memory to prices in memory."""

import array
import math
import random
import statistics
from functools import partial

import libraries
from measure import BenchmarkError, Workload, peer, report_of, scaled
from monte_carlo import PROGRAMS

ROWS = 1_000_000
# Spot, strike, rate, volatility and maturity.
RANGES = (50, 150), (50, 150), (0, 0.1), (0.05, 0.65), (0.05, 5)
TOLERANCE = 1e-10
PASSES = 5


def call(s, k, r, v, t):
    cdf = statistics.NormalDist().cdf
    d1 = (math.log(s / k) + (r + v * v / 2) * t) / (v * math.sqrt(t))
    return s * cdf(d1) - k * math.exp(-r * t) * cdf(d1 - v * math.sqrt(t))


def check_prices(name, prices, expected):
    if len(prices) != len(expected):
        raise BenchmarkError(f"{name}: {len(prices)} prices, not {len(expected)}")
    for row, (found, wanted) in enumerate(zip(prices, expected, strict=True)):
        if not abs(found - wanted) <= TOLERANCE:
            raise BenchmarkError(f"{name}: row {row} is {found}, not {wanted}")


def workload(build):
    rows, uniform = scaled(ROWS), random.Random(1).uniform
    columns = [array.array("d", (uniform(*ends) for _ in range(rows))) for ends in RANGES]
    expected = array.array("d", map(call, *columns))
    columns_file, prices_file = (build / "tests/bench" / name for name in ("columns", "prices"))
    columns_file.write_bytes(b"".join(columns))

    def rate(name, run):
        prices_file.write_bytes(b"")
        seconds = run(str(columns_file), str(prices_file), PASSES)["seconds"]
        check_prices(name, array.array("d", prices_file.read_bytes()), expected)
        return rows / seconds / 1e6

    runs = {
        "SPL": partial(report_of, peer(build, "formula_spl"), PROGRAMS / "formula.spl"),
        "tuned C": partial(report_of, peer(build, "formula_tuned", ("exp", "log", "erfc"))),
        "JAX": partial(libraries.ask, "JAX", "formula"),
        "Numba": partial(libraries.ask, "Numba", "formula"),
    }
    return Workload(
        title=f"Black and Scholes's formula on {rows:,} rows in memory",
        unit="million rows a second",
        is_rate=True,
        contenders={name: partial(rate, name, run) for name, run in runs.items()},
    )
