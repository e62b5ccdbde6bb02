"""Giles's LIBOR market model: a path is 40 normals and 2,380 updates of a rate."""

from measure import Reference
from monte_carlo import PROGRAMS, Model

MODEL = Model(
    name="libor",
    title="15 swaptions on 80 LIBOR rates, 40 steps",
    program=PROGRAMS / "libor.spl",
    entry="swaptions",
    arguments=[0.2, [0.05] * 80],
    steps=40,
    dt="inf",
    # From 30 scrambled Sobol sets of 16,384 paths; references.py agrees, and gives the kurtosis.
    reference=Reference(47.6364, 68.2, steps=0, kurtosis=4, error=0.0003),
    paths=300_000,
)

workload = MODEL.workload
