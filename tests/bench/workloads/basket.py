"""A barrier on ten correlated assets: more state than a CPU has registers."""

from measure import Reference
from monte_carlo import PROGRAMS, Model

ASSETS = range(10)
WEIGHTS = [5.5 + i for i in ASSETS]
VOLATILITIES = [0.15 + 0.02 * i for i in ASSETS]
CORRELATIONS = [[0.3 + 0.7 * 0.5 ** abs(i - j) for j in ASSETS] for i in ASSETS]
MODEL = Model(
    name="basket",
    title="a down-and-out call on a basket of 10 assets, 365 steps",
    program=PROGRAMS / "basket.spl",
    entry="basket",
    arguments=[100, 85, 0.05, 1, WEIGHTS, VOLATILITIES, CORRELATIONS],
    steps=365,
    dt="1/365",
    # Simulated by references.py.
    reference=Reference(9.571383, 13.71642, 365, kurtosis=6.6, error=0.019),
    paths=100_000,
)

workload = MODEL.workload
