"""A barrier under Heston's model: a long step, with divisions, roots and a branch."""

from measure import Reference
from monte_carlo import PROGRAMS, Model

MODEL = Model(
    name="heston",
    title="an up-and-out call under Heston, by the QE scheme, 365 steps",
    program=PROGRAMS / "heston.spl",
    entry="upAndOut",
    arguments=[100, 100, 130, 0.05, 0.04, 1.5, 0.04, 0.5, -0.7, 1],
    steps=365,
    dt="1/365",
    # Simulated by references.py.
    reference=Reference(7.398655, 8.279417, 365, kurtosis=2.2, error=0.0057),
    paths=300_000,
)

workload = MODEL.workload
