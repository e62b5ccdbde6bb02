"""The values of the examples, each by a method or a program that shares nothing with SPL."""

import numpy as np
import QuantLib as ql
from market import DAYS, TODAY, flat, quote
from outputs import Near
from scipy import interpolate, linalg, stats

REPLICATES = 16


def on_sobol_points(payoffs, dimensions, log_points=17):
    """`payoffs` takes a row of normal samples for each path. The tolerance is 4 standard errors."""
    runs = [
        payoffs(stats.norm.ppf(points + 2.0**-31))
        for seed in range(REPLICATES)
        for points in [stats.qmc.Sobol(dimensions, seed=seed).random_base2(log_points)]
    ]
    means = {name: [np.mean(run[name]) for run in runs] for name in runs[0]}
    return {name: Near(np.mean(found), 4 * stats.sem(found)) for name, found in means.items()}


def autocallable():
    times = np.arange(1, 7) / 2
    yields, vols = np.array([0.02, 0.03, 0.01]), np.array([0.22, 0.28, 0.25])
    factor = np.linalg.cholesky([[1, 0.6, 0.5], [0.6, 1, 0.4], [0.5, 0.4, 1]])

    def payoffs(z):
        moves = (0.03 - yields - vols**2 / 2) / 2 + vols * (z.reshape(-1, 6, 3) @ factor.T) / 2**0.5
        worst = np.exp(moves.cumsum(axis=1)).min(axis=2)
        called = worst >= 1
        alive = called.cumsum(axis=1) - called == 0
        # With memory, a coupon date brings the total paid up to one coupon for each date so far.
        total = np.maximum.accumulate(0.04 * np.arange(1, 7) * (worst >= 0.7), axis=1)
        cash = np.diff(total, axis=1, prepend=0) + called
        cash[:, -1] += ~called[:, -1] * np.where(worst[:, -1] < 0.6, worst[:, -1], 1)
        return {
            "price": 100 * (alive * cash) @ np.exp(-0.03 * times),
            "chanceOfLoss": alive[:, -1] & (worst[:, -1] < 0.6),
        }

    return on_sobol_points(payoffs, 18)


def target_redemption():
    times = np.arange(1, 13) / 12

    def payoffs(z):
        rates = 1.10 * np.exp((0.015 - 0.09**2 / 2) * times + 0.09 * z.cumsum(axis=1) / 12**0.5)
        total = np.minimum(np.maximum(rates - 1.08, 0).cumsum(axis=1), 0.25)
        losses = 2 * np.maximum(1.08 - rates, 0) * (total < 0.25)
        return {
            "price": (np.diff(total, axis=1, prepend=0) - losses) @ np.exp(-0.04 * times),
            "chanceOfRedemption": total[:, -1] == 0.25,
        }

    return on_sobol_points(payoffs, 12)


def seasoned_asian():
    past = [98.2, 101.5, 104.1, 99.7, 102.3]
    days = [(30, 6), (30, 7), (31, 8), (30, 9), (29, 10), (30, 11), (31, 12)]
    dates = [ql.Date(day, month, 2027) for day, month in days]
    volatility = ql.BlackConstantVol(TODAY, ql.NullCalendar(), 0.25, DAYS)
    process = ql.BlackScholesMertonProcess(
        quote(103), flat(0.015), flat(0.04), ql.BlackVolTermStructureHandle(volatility)
    )
    terms = ql.PlainVanillaPayoff(ql.Option.Call, 100), ql.EuropeanExercise(ql.Date(4, 1, 2028))
    option = ql.DiscreteAveragingAsianOption(
        ql.Average.Arithmetic, sum(past), len(past), dates, *terms
    )
    option.setPricingEngine(ql.MCDiscreteArithmeticAPEngine(process, "ld", requiredSamples=2**21))
    return Near(option.NPV(), 1e-4)


def variance_swap(n=126, t=0.5, r=0.03, v0=0.04, kappa=2, theta=0.06, xi=0.6, rho=-0.7):
    # The means of 1, v, v^2, x, x v and x^2, for the log-return x, obey linear equations.
    pull = kappa * theta
    slopes = [
        [0, 0, 0, 0, 0, 0],
        [pull, -kappa, 0, 0, 0, 0],
        [0, 2 * pull + xi**2, -2 * kappa, 0, 0, 0],
        [r, -0.5, 0, 0, 0, 0],
        [0, r + rho * xi, -0.5, pull, -kappa, 0],
        [0, 1, 0, 2 * r, -1, 0],
    ]
    period = linalg.expm(np.array(slopes) * t / n)
    moments, variance = [1, v0, v0**2], 0
    for _ in range(n):
        moments = period[:, :3] @ moments[:3]
        variance += moments[5] / t
    price = np.exp(-r * t) * 1e7 * (variance - 0.18**2) / (2 * 0.18)
    return {"fairVariance": variance, "price": price}


def libor():
    def payoffs(z):
        rates = np.full((len(z), 80), 0.05)
        for n in range(40):
            live = rates[:, n + 1 :]
            drift = np.cumsum(0.05 * live / (1 + 0.25 * live), axis=1)
            live *= np.exp(0.05 * (drift - 0.1) + 0.1 * z[:, [n]])
        bonds = np.cumprod(1 / (1 + 0.25 * rates), axis=1)
        swaps = [
            bonds[:, 39] - bonds[:, 39 + m] - 0.25 * k * bonds[:, 40 : 40 + m].sum(axis=1)
            for m in (4, 8, 20, 28, 40)
            for k in (0.045, 0.05, 0.055)
        ]
        return {"value": 100 * np.maximum(swaps, 0).sum(axis=0)}

    # The first coordinate moves all the shocks together.
    return on_sobol_points(lambda z: payoffs(z @ linalg.helmert(40, full=True)), 40, 12)


def aggregate_loss(width=0.01, cells=2**21):
    # Claims are rounded to a lattice. The retained part is at most x if the claim is at most
    # x, or x + 200 from the retention up.
    edges = (np.arange(cells) + 0.5) * width
    below = stats.lognorm(1.2, scale=10).cdf(np.where(edges < 50, edges, edges + 200))
    transform = np.fft.rfft(np.diff(below, prepend=0))
    chances = np.fft.irfft((1 + 25 * 0.04 * (1 - transform)) ** (-1 / 0.04))
    totals = np.arange(cells) * width
    return {
        "net": Near(chances @ totals, 0.01),
        "stopLoss": Near(chances @ np.maximum(totals - 500, 0), 0.01),
        "chanceOfStopLoss": Near(chances @ np.clip((totals - 500) / width + 0.5, 0, 1), 1e-5),
    }


def down_and_out(_rows, _columns, path, s, k, barrier, r, t, n, width=0.002, steps=1000):
    """Explicit differences in the log of the spot, with the barrier midway between two nodes."""
    table = np.genfromtxt(path, delimiter=",")
    rows = interpolate.interp1d(table[1:, 0], table[1:, 1:], axis=0)
    spots = barrier * np.exp((np.arange(-250, 600) + 0.5) * width)
    value, dt = np.maximum(spots - k, 0), t / n / steps
    for step in range(n * steps, 0, -1):
        if step % steps == 0:
            value[spots <= barrier] = 0
        variance = np.interp(spots[1:-1], table[0, 1:], rows((step - 0.5) * dt)) ** 2
        slope, bend = (value[2:] - value[:-2]) / (2 * width), np.diff(value, 2) / width**2
        value[1:-1] += dt * (variance / 2 * (bend - slope) + r * (slope - value[1:-1]))
    return Near(float(interpolate.CubicSpline(spots, value)(s)), 1e-3)
