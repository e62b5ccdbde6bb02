"""A European call in one step, where seeding and summing weigh most."""

from measure import call_reference
from monte_carlo import PROGRAMS, Model

ARGUMENTS = [100, 100, 0.05, 0.2, 1]
MODEL = Model(
    name="european",
    title="a European call, 1 step",
    program=PROGRAMS / "european.spl",
    entry="european",
    arguments=ARGUMENTS,
    steps=1,
    dt="1",
    reference=call_reference(*ARGUMENTS, steps=1),
    paths=200_000_000,
    libraries={"JAX": 0.1, "Numba": 0.2, "QuantLib": 0.01},
)

workload = MODEL.workload
