"""Prints the values that the cases here expect, without simulation. It needs NumPy and SciPy."""

import csv
from pathlib import Path

import numpy as np
from scipy.integrate import quad
from scipy.stats import norm

SPACING = 5e-4


def bermudan_put(dates, s=36, v=0.2, t=1, k=40, r=0.06, is_straddle=False, hazard=0):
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
        value = np.exp(-(r + hazard) * dt) * np.convolve(value, weights, "same")
        chance = np.convolve(chance, weights, "same")
        takes = (payoff > value) & (date > 0)
        value, chance = np.where(takes, payoff, value), np.where(takes, 1, chance)
    return value[middle], chance[middle]


def bermudan_call(dates, v, t, r, q):
    """At the money at 100, with the yield q. It is the put that has r and q swapped."""
    dt, spacing = t / dates, v * t**0.5 / 400
    payoff = np.maximum(0, 100 - 100 * np.exp(np.arange(-6000, 6001) * spacing))
    weights = norm.pdf(np.arange(-1500, 1501) * spacing, (q - r - v * v / 2) * dt, v * dt**0.5)
    value = payoff
    for _ in range(dates):
        best = np.pad(np.maximum(value, payoff), 1500, "edge")
        value = np.exp(-q * dt) * np.correlate(best, weights / weights.sum(), "valid")
    return value[6000]


def roll_back(layers, r, v, dt):
    """One step back, for values on the grid of the stock's logarithm."""
    moves = np.arange(-round(8 * v * dt**0.5 / SPACING), round(8 * v * dt**0.5 / SPACING) + 1)
    weights = norm.pdf(moves * SPACING, -(r - v * v / 2) * dt, v * dt**0.5)
    return [np.exp(-r * dt) * np.convolve(x, weights / weights.sum(), "same") for x in layers]


def switching_option(dates=12, s=36, level=39, r=0.06, v=0.2):
    """A put at 40 that becomes a call at 34 once the stock is above the level on a date."""
    offset = np.log(level / s) % SPACING + SPACING / 2
    logs = np.arange(-8000, 8001) * SPACING + offset
    stock = s * np.exp(logs)
    put, switched = np.zeros_like(stock), np.zeros_like(stock)
    for _ in range(dates):
        switched = np.maximum(switched, stock - 34)
        put = np.where(stock > level, switched, np.maximum(put, 40 - stock))
        put, switched = roll_back([put, switched], r, v, 1 / dates)
    return np.interp(0, logs, put)


def jumping_put(chance_at, dates=12, s=36, r=0.06, v=0.2):
    """The stock jumps once, to half or one and a half times itself, with a chance at each date."""
    logs = np.arange(-8000, 8001) * SPACING
    payoff = np.maximum(0, 40 - s * np.exp(logs))
    before, after = payoff, payoff
    for date in range(dates, 0, -1):
        before, after = np.maximum(before, payoff), np.maximum(after, payoff)
        jumped = sum(np.interp(logs + np.log(size), logs, after) for size in (0.5, 1.5)) / 2
        before = before + chance_at(date) * (jumped - before)
        before, after = roll_back([before, after], r, v, 1 / dates)
    return before[8000]


def floating_strike_put(remember, strike, start, dates=12, s=36, r=0.06, v=0.2):
    """With the stock as the numeraire, the one state is what is remembered, over the stock."""
    dt, ratios = 1 / dates, np.linspace(0, 4 * dates, 48001)
    shocks = np.linspace(-7, 7, 1401)
    falls = np.exp(-(r + v * v / 2) * dt - v * dt**0.5 * shocks)
    weights = norm.pdf(shocks) / norm.pdf(shocks).sum()
    value = np.zeros_like(ratios)
    for date in range(dates, 0, -1):
        value = np.maximum(value, strike(ratios, date) - 1)
        value = sum(
            weight * np.interp(remember(ratios * fall), ratios, value)
            for fall, weight in zip(falls, weights, strict=True)
        )
    return s * np.interp(start, ratios, value)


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


def binomial_options():
    """A put, a chooser, and an option on a digital, on the tree of tests/contracts/draws.spl."""
    up, growth = np.exp(0.2 / 12**0.5), np.exp(0.06 / 12)
    chance = (growth - 1 / up) / (up - 1 / up)
    stock = [36 * up ** np.arange(-n, n + 1, 2) for n in range(13)]

    def back(value, steps):
        for _ in range(steps):
            value = (chance * value[1:] + (1 - chance) * value[:-1]) / growth
        return value

    put = np.maximum(0, 40 - stock[12])
    for n in range(11, 0, -1):
        put = np.maximum(back(put, 1), 40 - stock[n])
    chooser = np.maximum(*(back(np.maximum(0, sign * (stock[12] - 36)), 6) for sign in (1, -1)))
    option = np.maximum(0, back(1.0 * (stock[12] > 37), 11) - 0.5)
    return back(put, 1)[0], back(chooser, 6)[0], growth * back(option, 1)[0]


def libor_options(points=161):
    """The swaption and the digital of tests/contracts/draws.spl, by nested quadrature."""
    z = np.linspace(-6, 6, points)
    weights = norm.pdf(z) / norm.pdf(z).sum()
    curves, swaps = [np.full(4, 0.05)], []
    for n in range(3):
        vols, rates = 0.2 * (np.arange(4) > n), curves[-1][..., None, :]
        drifts = np.cumsum(vols * rates / (1 + rates), -1)
        rates = rates * np.exp(vols * (drifts - vols / 2) + vols * z[:, None])
        curves.append(rates)
        swaps.append(100 * ((vols > 0) * (rates - 0.05) * np.cumprod(1 / (1 + rates), -1)).sum(-1))
    swaption = 0
    for swap in reversed(swaps):
        swaption = np.maximum(swap, swaption) @ weights
    last = curves[2][..., 3]
    digital = norm.cdf(np.log(last / 0.05) / 0.2 + 0.2 * last / (1 + last) - 0.1) @ weights
    return swaption, np.maximum(digital, 0.4) @ weights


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
    print("a put that may switch:", switching_option())
    print("an Asian:", floating_strike_put(lambda x: x + 1, lambda x, date: x / date, 0))
    print("a lookback:", floating_strike_put(lambda x: np.maximum(x, 1), lambda x, _: x, 1))
    print("a forward start:", 36 * bermudan_put(6, s=1, t=0.5, k=1)[0])
    print("two regimes:", np.mean([bermudan_put(12, v=v)[0] for v in (0.1, 0.4)]))
    print("three strikes:", np.mean([bermudan_put(12, k=k)[0] for k in (36, 40, 44)]))
    print("a put with 12 dates:", bermudan_put(12)[0])
    print("the same, lost on default:", bermudan_put(12, hazard=0.5)[0])
    print("a long call with dividends:", bermudan_call(12, 1, 30, 0.05, 0.04))
    print("a jump in the ninth month:", jumping_put(lambda date: date == 9))
    print("a jump at a random time:", jumping_put(lambda _: 1 - np.exp(-1 / 12)))
    print("options on a tree:", *binomial_options())
    print("options in a LIBOR model:", *libor_options())
    with (Path(__file__).parent / "puts.csv").open() as table:
        for row in csv.DictReader(table):
            s, v, t = (float(row[name]) for name in "svt")
            print(s, v, t, row["bermudan"], bermudan_put(round(50 * t), s, v, t)[0])
