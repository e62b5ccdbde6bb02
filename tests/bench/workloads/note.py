"""A note of the shape of FinPar's large contract, with made-up market data for each day."""

import math

from measure import Reference
from monte_carlo import PROGRAMS, Model

DAYS = 366
CORRELATIONS = [[1, 0.5, 0.7], [0.5, 1, 0.4], [0.7, 0.4, 1]]
VOLATILITIES = [
    [level * (1 + 0.2 * math.exp(-day / 90)) for level in (0.22, 0.18, 0.25)] for day in range(DAYS)
]
DRIFTS = [[0.01 - volatility**2 / 2 for volatility in row] for row in VOLATILITIES]
MODEL = Model(
    name="note",
    title="a barrier reverse convertible on the worst of 3 assets, 366 steps",
    program=PROGRAMS / "note.spl",
    entry="note",
    arguments=[0.7, 80, 0.97, CORRELATIONS, DRIFTS, VOLATILITIES],
    steps=DAYS,
    dt="1/365",
    # Simulated by references.py.
    reference=Reference(966.9581, 142.5207, DAYS, kurtosis=3.4, error=0.14),
    paths=400_000,
)

workload = MODEL.workload
