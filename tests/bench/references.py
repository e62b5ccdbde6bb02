"""Recomputes the reference values that the workloads quote. It needs NumPy and SciPy, and minutes.

It shares no code with SPL or the peers, and follows the textbooks' formulas without their tuning.
Usage: references.py [asian | autocallable | heston | basket | note | libor | localvol]...
"""

import importlib
import math
import sys

import numpy as np
from measure import Reference, reference_from_moments
from scipy.interpolate import CubicSpline, RegularGridInterpolator

CHUNK = 8192


def asian_moment(power, steps, s, r, v, t):
    """With the stock to this power as the measure, the payoff depends only on y, the sum of the
    prices so far over the last one. A recursion on log y runs from the end to time 0."""
    dt = t / steps
    grid = np.linspace(0, math.log(steps + 1) + 8 * v * math.sqrt(t), 6000)
    nodes, weights = np.polynomial.hermite_e.hermegauss(9)
    moves = (r + (power - 0.5) * v * v) * dt + v * math.sqrt(dt) * nodes[:, None]
    reached = np.minimum(np.logaddexp(0, grid - moves), grid[-1])
    values = np.maximum(0, 1 - np.exp(grid) / (steps + 1)) ** power
    for _ in range(steps):
        values = weights @ CubicSpline(grid, values)(reached) / weights.sum()
    return s**power * math.exp(power * (power - 1) * v * v * t / 2) * values[0]


def asian_greeks(steps, *arguments):
    greeks, h = {}, 1e-4
    for name, move in zip("srv", h * np.eye(3, 4), strict=True):
        up, down = (asian_moment(1, steps, *(arguments + side * move)) for side in (1, -1))
        greeks[name] = float(up - down) / (2 * h)
    return greeks


def autocallable():
    """The moments of the payments still to come are carried back by quadrature, in panels that end
    where they jump or bend. The surface is the same at all times. Returns them, and the delta."""
    dt, edges = 1 / 52, np.log([5, 50, 60, 70, 100, 140, 800])
    ends = np.interp(np.linspace(0, 6, 6 * 40 + 1), range(7), edges)
    nodes, weights = np.polynomial.legendre.leggauss(8)
    halves = np.diff(ends)[:, None] / 2
    spots, weights = np.exp(ends[:-1, None] + halves * (1 + nodes)).ravel(), halves * weights

    def back(starts):
        vols = np.interp(starts, [50, 140], [0.3, 0.3 - 9 * 0.012])[:, None]
        moves = np.log(spots / starts[:, None]) - (0.03 - vols**2 / 2) * dt
        chances = weights.ravel() * np.exp(-(moves**2) / (2 * vols**2 * dt))
        return chances / chances.sum(1, keepdims=True)

    step, powers = back(spots), np.arange(5)
    moments = (math.exp(-0.09) * np.where(spots < 60, spots, 100))[:, None] ** powers
    for week in range(156, 0, -1):
        if week % 13 == 0:
            paid = math.exp(-0.03 * week * dt) * (2 * (spots >= 70) + 100 * (spots >= 100))
            later = np.where(spots[:, None] >= 100, powers == 0, moments)
            for n in powers:
                moments[:, n] = sum(
                    math.comb(n, i) * paid**i * later[:, n - i] for i in range(n + 1)
                )
        moments = (step if week > 1 else back(np.array([99.99, 100, 100.01]))) @ moments
    return reference_from_moments(moments[1, 1:], 156), float(moments[2, 1] - moments[0, 1]) / 0.02


def localvol_moments(steps, s, k, r, t, times, spots, vols):
    """The first four, by a recursion on the stock's logarithm from the end to time 0. A step holds
    the volatility at its value for the middle of the step and the spot at the start."""
    dt, surface = t / steps, RegularGridInterpolator((times, spots), vols)
    grid = math.log(s) + np.linspace(-4, 4, 8001)
    nodes, weights = np.polynomial.hermite_e.hermegauss(24)
    values = (math.exp(-r * t) * np.maximum(0, np.exp(grid) - k)[:, None]) ** np.arange(1, 5)
    for step in reversed(range(steps)):
        v = surface(((step + 0.5) * dt, np.clip(np.exp(grid), spots[0], spots[-1])))
        moves = (r - v * v / 2) * dt + v * math.sqrt(dt) * nodes[:, None]
        reached = CubicSpline(grid, values)(np.clip(grid + moves, grid[0], grid[-1]))
        values = np.tensordot(weights, reached, 1) / weights.sum()
    return values[len(grid) // 2].tolist()


def heston(random, steps, s, k, barrier, r, v0, kappa, theta, xi, rho, t):
    dt, decay = t / steps, math.exp(-kappa * t / steps)
    k1 = dt / 2 * (kappa * rho / xi - 0.5) - rho / xi
    k2, k3 = k1 + 2 * rho / xi, dt / 2 * (1 - rho**2)
    loading = k2 + k3 / 2
    x, v, alive = np.full(CHUNK, math.log(s)), np.full(CHUNK, v0), np.ones(CHUNK, bool)
    for _ in range(steps):
        m = theta + (v - theta) * decay
        psi = xi**2 * (1 - decay) / kappa * (v * decay + theta * (1 - decay) / 2) / m**2
        ratio = 2 / np.minimum(psi, 1.5)
        b2 = ratio - 1 + np.sqrt(ratio * (ratio - 1))
        a = m / (1 + b2)
        after = a * (np.sqrt(b2) + random.standard_normal(CHUNK)) ** 2
        k0 = -loading * b2 * a / (1 - 2 * loading * a) + np.log(1 - 2 * loading * a) / 2
        low = np.flatnonzero(psi > 1.5)
        p = (psi[low] - 1) / (psi[low] + 1)
        beta, u = (1 - p) / m[low], random.random(len(low))
        after[low] = np.where(u <= p, 0, np.log((1 - p) / (1 - u)) / beta)
        k0[low] = -np.log(p + beta * (1 - p) / (beta - loading))
        noise = np.sqrt(k3 * (v + after)) * random.standard_normal(CHUNK)
        x += r * dt + k0 - (k1 + k3 / 2) * v + k1 * v + k2 * after + noise
        v = after
        alive &= x < math.log(barrier)
    return math.exp(-r * t) * alive * np.maximum(0, np.exp(x) - k)


def correlated_normals(random, corr):
    variances, axes = np.linalg.eigh(corr)
    return np.einsum("ij,jp", axes * np.sqrt(variances), random.standard_normal((len(corr), CHUNK)))


def basket(random, steps, k, barrier, r, t, weights, vols, corr):
    spreads = np.array(vols)[:, None] * math.sqrt(t / steps)
    holdings, alive = np.outer(weights, np.ones(CHUNK)), np.ones(CHUNK, bool)
    for _ in range(steps):
        holdings *= np.exp(
            r * t / steps + spreads * (correlated_normals(random, corr) - spreads / 2)
        )
        alive &= holdings.sum(0) > barrier
    return math.exp(-r * t) * alive * np.maximum(0, holdings.sum(0) - k)


def note(random, steps, barrier, coupon, discount, corr, drifts, vols):
    growth, is_hit = np.ones((len(corr), CHUNK)), np.zeros(CHUNK, bool)
    for day in range(steps):
        drift, vol = np.array(drifts[day])[:, None], np.array(vols[day])[:, None]
        growth *= np.exp(drift / 365 + vol * correlated_normals(random, corr) / math.sqrt(365))
        is_hit |= growth.min(0) <= barrier
    worst = growth.min(0)
    return discount * (coupon + 1000 * np.where(is_hit & (worst < 1), worst, 1))


def libor(random, steps, vol, curve):
    rates = np.outer(curve, np.ones(CHUNK))
    for step in range(steps):
        live = rates[step + 1 :]
        drift = np.cumsum(vol * live / (4 + live), axis=0)
        live *= np.exp(vol * (drift - vol / 2) / 4 + vol * random.standard_normal(CHUNK) / 2)
    bonds = np.cumprod(4 / (4 + rates[steps:]), axis=0)
    swaps = [
        1 - bonds[tenor - 1] - strike * bonds[:tenor].sum(0) / 4
        for tenor in (4, 8, 20, 28, 40)
        for strike in (0.045, 0.05, 0.055)
    ]
    return 100 * np.prod(4 / (4 + rates[:steps]), axis=0) * np.maximum(0, swaps).sum(0)


# Each with its number of chunks.
SIMULATIONS = {
    "heston": (heston, 256),
    "basket": (basket, 64),
    "note": (note, 128),
    "libor": (libor, 32),
}


def simulated(name):
    simulate, chunks = SIMULATIONS[name]
    model, random = importlib.import_module(f"workloads.{name}").MODEL, np.random.default_rng(1)
    x = np.concatenate([simulate(random, model.steps, *model.arguments) for _ in range(chunks)])
    kurtosis = np.mean((x - x.mean()) ** 4) / x.var() ** 2
    mean, stddev = float(x.mean()), float(x.std())
    return Reference(mean, stddev, model.steps, float(kurtosis), stddev / math.sqrt(len(x)))


def main():
    for name in sys.argv[1:] or ["asian", "autocallable", "localvol", *SIMULATIONS]:
        if name == "autocallable":
            print(name, *autocallable(), flush=True)
            continue
        if name == "localvol":
            model = importlib.import_module("workloads.localvol").MODEL
            moments = localvol_moments(model.steps, *model.arguments)
            print(name, reference_from_moments(moments, model.steps), flush=True)
            continue
        if name != "asian":
            print(name, simulated(name), flush=True)
            continue
        for model in importlib.import_module("workloads.asian").VARIANTS:
            moments = [asian_moment(n, model.steps, *model.arguments) for n in (1, 2, 3, 4)]
            print(name, reference_from_moments(moments, model.steps), flush=True)
            print(name, asian_greeks(model.steps, *model.arguments), flush=True)


if __name__ == "__main__":
    main()
