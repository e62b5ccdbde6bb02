#!/usr/bin/python3
"""Writes sweep.csv, the Greeks of the products in sweep.spl, without running splc. It needs SciPy.

Each value is carried back from date to date by quadrature, in panels that end where it jumps."""

import csv
import functools
import itertools
from pathlib import Path

import numpy as np
from references import STENCIL, digital, pdf
from scipy import sparse

RATE, DAY = 0.03, 1 / 252
NODES, WEIGHTS = np.polynomial.legendre.leggauss(8)
REACH = 8  # in standard deviations


def carried_back(edges, v, t, n, last, earlier):
    """The price as a function of the spot. `earlier` gives a date's value from that of going on."""
    dt = t / n
    drift, stddev = (RATE - v * v / 2) * dt, v * dt**0.5
    ends = np.log(edges)
    ends = np.unique(
        [
            x
            for a, b in itertools.pairwise(ends)
            for x in np.linspace(a, b, int((b - a) / stddev / 2) + 2)
        ]
    )
    halves = np.diff(ends)[:, None] / 2
    logs, weights = (ends[:-1, None] + halves * (1 + NODES)).ravel(), (halves * WEIGHTS).ravel()

    def back(starts):
        z = (logs - np.reshape(starts, (-1, 1)) - drift) / stddev
        return np.exp(-RATE * dt) * weights * pdf(z) / stddev * (abs(z) < REACH)

    step, spots = sparse.csr_array(back(logs)), np.exp(logs)
    values = last(spots)
    for _ in range(n - 1):
        values = earlier(spots, step @ values)
    return lambda s: (back(np.log(s)) @ values)[0]


@functools.cache
def barrier_curve(v, t, n):
    edges = 100, 120, 120 * np.exp(1.5 * REACH * v * t**0.5)
    return carried_back(edges, v, t, n, lambda x: np.maximum(0, 120 - x), lambda _, later: later)


@functools.cache
def autocallable_curve(v, t, n):
    def paid(x, later):
        return 2 * (x >= 80) + np.where(x >= 100, 100, later)

    far = np.exp(1.5 * REACH * v * t**0.5)
    edges = 70 / far, 70, 80, 100, 100 * far
    return carried_back(edges, v, t, n, lambda x: paid(x, np.where(x < 70, x, 100)), paid)


PRICES = {
    "digital": lambda s, v, t, n: digital(s, 100, RATE, v, t),
    "barrier": lambda s, v, t, n: barrier_curve(v, t, n)(s),
    "autocallable": lambda s, v, t, n: autocallable_curve(v, t, n)(s),
}


def trades():
    """A spot is some standard deviations from a threshold, or a hair."""
    for days, v in (1, 0.1), (5, 0.4), (63, 0.15), (252, 0.3), (2520, 0.2):
        t = days * DAY
        stddev = v * t**0.5
        for z in -3, -1.5, 0.002, 0.7, 2.2:
            yield "digital", 100 * np.exp(z * stddev), v, t, 1
        for z in 0.002, 0.1, 0.8, 2.5:
            yield "barrier", 100 * np.exp(z * stddev), v, t, days
        for level, z in (70, -2), (70, 0.002), (80, 0.5), (100, -0.002), (100, 0.8):
            yield "autocallable", level * np.exp(z * stddev), v, t, 4 if days < 252 else 12


def slope(price, name, step):
    return lambda **at: (
        sum(weight * price(**at | {name: at[name] + i * step}) for i, weight in STENCIL.items())
        / step
    )


def row_of(product, s, v, t, n):
    price, at = PRICES[product], {"s": round(s, 4), "v": v, "t": round(t, 12), "n": n}
    step = s * v * (t / n) ** 0.5 / 20
    delta = slope(price, "s", step)
    greeks = delta, slope(price, "v", v / 200), slope(price, "t", t / 200), slope(delta, "s", step)
    return product, *at.values(), *(f"{greek(**at):.8g}" for greek in greeks)


if __name__ == "__main__":
    with Path(__file__).with_name("sweep.csv").open("w") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["product", "s", "v", "t", "n", "/s", "/v", "/t", "/s:s"])
        table.writerows(sorted(row_of(*trade) for trade in trades()))
