"""A call under local volatility: each step looks its path's spot up in a surface."""

import math

from measure import Reference
from monte_carlo import PROGRAMS, Model

TIMES = [row / 19 for row in range(20)]
SPOTS = [40 + 4 * column for column in range(50)]


def volatility(time, spot):
    """A skewed smile that flattens with time."""
    moneyness = math.log(spot / 100)
    return 0.2 + 0.02 * time + (0.25 * moneyness**2 - 0.15 * moneyness) / math.sqrt(1 + 2 * time)


SURFACE = [[volatility(time, spot) for spot in SPOTS] for time in TIMES]
MODEL = Model(
    name="localvol",
    title="a call under local volatility on a 20 by 50 surface, 365 steps",
    program=PROGRAMS / "localvol.spl",
    entry="call",
    arguments=[100, 100, 0.03, 1, TIMES, SPOTS, SURFACE],
    steps=365,
    dt="1/365",
    # By the recursion of references.py.
    reference=Reference(9.851304, 14.26952, 365, kurtosis=6.9),
    paths=1_000_000,
)

workload = MODEL.workload
