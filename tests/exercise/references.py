"""Prints the values that the cases here expect, without simulation. It needs NumPy and SciPy."""

import csv
from pathlib import Path

import numpy as np
from scipy.integrate import quad
from scipy.stats import norm

SPACING = 5e-4


def bermudan_put(dates, s=36, v=0.2, t=1, k=40, r=0.06, is_straddle=False):
    """The value and the chance of exercise, by convolution on a grid of the stock's logarithm."""
    dt, middle = t / dates, round(4 / SPACING)
    reach = round(8 * v * dt**0.5 / SPACING)
    moves = np.arange(-reach, reach + 1) * SPACING
    weights = norm.pdf(moves, -(r - v * v / 2) * dt, v * dt**0.5)
    weights /= weights.sum()
    gain = k - s * np.exp(np.arange(-middle, middle + 1) * SPACING)
    payoff = abs(gain) if is_straddle else np.maximum(0, gain)
    value, chance = payoff, (payoff > 0) * 1.0
    for date in reversed(range(dates)):
        value = np.exp(-r * dt) * np.convolve(value, weights, "same")
        chance = np.convolve(chance, weights, "same")
        takes = (payoff > value) & (date > 0)
        value, chance = np.where(takes, payoff, value), np.where(takes, 1, chance)
    return value[middle], chance[middle]


def put_greeks(dates):
    def value(**moved):
        return bermudan_put(dates, **moved)[0]

    moves = {"s": (36, 0.2), "v": (0.2, 0.002), "t": (1, 0.01)}
    greeks = {
        name: (value(**{name: x + h}) - value(**{name: x - h})) / (2 * h)
        for name, (x, h) in moves.items()
    }
    return greeks | {"s:s": (value(s=36.3) - 2 * value() + value(s=35.7)) / 0.3**2}


def call(s, r, v, t, k=100):
    d = (np.log(s / k) + (r + v * v / 2) * t) / (v * t**0.5)
    return s * norm.cdf(d) - k * np.exp(-r * t) * norm.cdf(d - v * t**0.5)


def option_on_call(side, strike, r, v):
    """At half a year, on a call with another half to run."""

    def paid(z):
        stock = 100 * np.exp((r - v * v / 2) / 2 + v * z / 2**0.5)
        return max(0, side * (call(stock, r, v, 0.5) - strike)) * norm.pdf(z)

    return np.exp(-r / 2) * quad(paid, -9, 9, limit=500)[0]


if __name__ == "__main__":
    for count in (2, 4, 8, 50, 250):
        print(f"a put with {count} dates:", *bermudan_put(count))
    straddle, _ = bermudan_put(12, 100, 0.3, 1, 100, 0.05, is_straddle=True)
    print("a straddle less a call:", straddle - call(100, 0.05, 0.3, 1))
    for count in (1, 8):
        print(f"the Greeks with {count} dates:", put_greeks(count))
    down, up = (option_on_call(1, 10, 0.05, v) for v in (0.299, 0.301))
    print("the vega of a call on a call:", (up - down) / 0.002)
    print("a call on a call:", option_on_call(1, 10, 0.05, 0.3))
    print("a put on a call:", option_on_call(-1, 10, 0.05, 0.3))
    print("a call on a basket's call:", option_on_call(1, 6, 0, 0.3 / 2**0.5))
    with (Path(__file__).parent / "puts.csv").open() as table:
        for row in csv.DictReader(table):
            s, v, t = (float(row[name]) for name in "svt")
            print(s, v, t, row["bermudan"], bermudan_put(round(50 * t), s, v, t)[0])
