"""The package splrt, and the same work in NumPy and SciPy. Each gives seconds and figures."""

import functools
import sys

import numpy as np
import pandas as pd
from scipy.special import ndtr
from serving import serve, timed

CALLS, PATHS, STEPS = 10_000, 20_000, 252
TIMES = np.arange(1, STEPS + 1) / STEPS
SOURCE = """
import "../programs/formula.spl"
stock s = underlying s 5% 20%
calls v0 kappa theta xi rho ks ts =
  zipWith (\\k t -> hestonCall 100 k 2% v0 kappa theta xi rho t) ks ts
"""


@functools.cache
def entry(name):
    import splrt

    return splrt.compile(SOURCE, __file__).entry(name)


@functools.cache
def book(rows):
    ranges = {"s": (50, 150), "k": (50, 150), "r": (0, 0.1), "v": (0.05, 0.65), "t": (0.05, 5)}
    uniform = np.random.default_rng(1).uniform
    return pd.DataFrame({name: uniform(*ends, rows) for name, ends in ranges.items()})


def call():
    price = entry("call")
    means, seconds = timed(
        lambda: [price(s=100, k=100, r=0.05, v=0.2, t=1).mean for _ in range(CALLS)]
    )
    return {"seconds": seconds / CALLS, "found": means[-1:]}


def with_scipy(frame):
    s, k, r, v, t = (frame[name].to_numpy() for name in "skrvt")
    spread = v * np.sqrt(t)
    d1 = (np.log(s / k) + r * t) / spread + spread / 2
    return frame.assign(value=s * ndtr(d1) - k * np.exp(-r * t) * ndtr(d1 - spread))


def frame(by_spl, rows):
    priced, seconds = timed(entry("call").batch if by_spl else with_scipy, book(rows))
    return {"seconds": seconds, "found": [abs(priced - with_scipy(book(rows)))["value"].max()]}


def with_numpy():
    values = np.random.default_rng(1).standard_normal((PATHS, STEPS))
    values *= 0.2 / STEPS**0.5
    values += (0.05 - 0.2**2 / 2) / STEPS
    np.exp(np.cumsum(values, axis=1, out=values), out=values)
    values *= 100
    return values


def paths(by_spl):
    make = (lambda: entry("stock").sample(PATHS, TIMES, s=100)["value"]) if by_spl else with_numpy
    values, seconds = timed(make)
    logs = np.log(values[:, -1] / 100)
    return {"seconds": seconds, "found": [logs.mean(), logs.std()]}


def calibrate(path, start):
    import splrt

    quotes = pd.read_csv(path)
    terms = (
        quotes["price"],
        start,
        {"rho": (-1, 1)},
        {"ks": quotes["strike"], "ts": quotes["expiry"]},
    )
    fit, seconds = timed(splrt.calibrate, entry("calls"), *terms)
    return {"seconds": seconds, "found": list(fit.parameters.values())}


if __name__ == "__main__":
    functions = {each.__name__: each for each in (call, frame, paths, calibrate)}
    serve(functions | {"import_from": lambda folder: sys.path.insert(0, folder)})
