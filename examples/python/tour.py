"""The package splrt, as docs/python.md shows it. Run it in this folder."""

import numpy as np
import pandas as pd
import splrt

program = splrt.load("desk.spl")
call = program.entry("call", paths=100_000, greeks="s,v")
result = call(s=100, k=100, v=0.2, t=1)
print(result.mean, result.stderr, result.greeks["s"].mean)

on_a_mesh = call.with_options(method="pde", paths=None)
exact = on_a_mesh(s=100, k=100, v=0.2, t=1)
print(exact.mean, exact.error)

book = pd.DataFrame({"Trade": ["A", "B"], "K": [95, 100], "T": [0.5, 1]})
priced = call.batch(book, s=100, v=0.2)
print(priced[["Trade", "value", "value_stderr", "value/s"]])

ladder = call.ladder({"s": [90, 100, 110], "v": [0.2, 0.3]}, k=100, t=1)
print(ladder.pivot(index="s", columns="v", values="value"))

paths = program.entry("prices").sample(10_000, times=np.arange(1, 13) / 12, s=100, v=0.2)
print(paths["value"].shape)

fit = splrt.calibrate(
    program.entry("smile"),
    targets=[23.16, 15.02, 8.23, 3.53, 1.21],
    start={"v0": 0.03, "xi": 0.3, "rho": -0.3},
    bounds={"rho": (-1, 1)},
    fixed={"strikes": [80, 90, 100, 110, 120]},
)
print(fit.parameters, fit.residuals, fit.converged)
