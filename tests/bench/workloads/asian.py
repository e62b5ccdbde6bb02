"""The paper's Asian option: one normal and one exponential a step."""

from dataclasses import replace
from functools import partial

from measure import ROOT, Reference, peer, scaled
from monte_carlo import Model

# The references come from the deterministic recursion in references.py.
MODEL = Model(
    name="asian",
    title="a floating-strike Asian call, 365 steps",
    program=ROOT / "examples/asian.spl",
    entry="asian",
    arguments=[0.8, 0.05, 0.4, 1],
    steps=365,
    dt="1/365",
    reference=Reference(0.08246134, 0.148567, 365, kurtosis=15.2),
    paths=1_000_000,
    libraries={"JAX": 0.1, "Numba": 0.2, "QuantLib": 0.05},
)
TEN_TIMES_THE_STEPS = replace(
    MODEL, steps=3650, dt="1/3650", reference=Reference(0.082508, 0.148647, 3650, kurtosis=15.2)
)
FIVE_YEARS = replace(
    MODEL,
    arguments=[0.8, 0.05, 0.4, 5],
    steps=1825,
    reference=Reference(0.200027, 0.518974, 1825, kurtosis=136),
)
VARIANTS = MODEL, TEN_TIMES_THE_STEPS, FIVE_YEARS


def workload(build):
    asian = MODEL.workload(build)
    asian.contenders["plain C"] = partial(MODEL.time_c, peer(build, "asian_plain"), scaled(40_000))
    return asian
