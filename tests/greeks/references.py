#!/usr/bin/python3
"""Writes the expected values of the cases here, without running splc. It needs SciPy.

A run's prices come from the function that is named after its entry, and its Greeks from differences
of those prices. So each function is smooth, and free of noise or on fixed samples. The value on
each `-- expect:` line is replaced; a run with no such function is left as it is. It rewrites
the files that it is given, or else all.
"""

import ast
import functools
import operator
import re
import shlex
import sys
from pathlib import Path

import numpy as np
from scipy import integrate, special, stats

RUN = re.compile(r"^-- run: (\w+)(.*)\n(?:-- (?!run).*\n)*", re.MULTILINE)
EXPECT = re.compile(r"^(-- expect: (\S+)) \S+(.*)", re.MULTILINE)
# Offsets and weights of a first derivative that is exact up to the sixth power.
STENCIL = {-3: -1 / 60, -2: 3 / 20, -1: -3 / 4, 1: 3 / 4, 2: -3 / 20, 3: 1 / 60}
cdf, pdf = stats.norm.cdf, stats.norm.pdf


def black(forward, k, variance):
    if variance == 0:
        return max(forward - k, 0)
    d = np.log(forward / k) / variance**0.5 + variance**0.5 / 2
    return forward * cdf(d) - k * cdf(d - variance**0.5)


def call(s, k, r, v, t):
    return np.exp(-r * t) * black(s * np.exp(r * t), k, v * v * t)


formula = call


def digital(s, k, r, v, t):
    return np.exp(-r * t) * cdf((np.log(s / k) + (r - v * v / 2) * t) / (v * t**0.5))


def gap(s, k, pays):
    return call(s, k, 0, 0.25, 1) + (k - pays) * digital(s, k, 0, 0.25, 1)


def power(s, v):
    return s * s * np.exp(v * v)


def geometric_asian(s, k, r, v, t):
    dates = np.arange(1, 7) * t / 6
    variance = v * v * np.minimum.outer(dates, dates).mean()
    forward = s * np.exp((r - v * v / 2) * dates.mean() + variance / 2)
    return np.exp(-r * t) * black(forward, k, variance)


def stochastic_vol(s, v0, kappa, theta, xi, rho):
    """Lewis's integral for Heston's call, and its slope in the strike, over arcsinh u."""
    y = np.linspace(0, 10, 4001)
    u, k, t = np.sinh(y), 100, 0.25
    b = kappa - rho * xi * (0.5 + 1j * u)
    d = np.sqrt(b * b + xi * xi * (u * u + 0.25))
    g, decay = (b - d) / (b + d), np.exp(-d * t)
    power = kappa * theta * ((b - d) * t - 2 * np.log((1 - g * decay) / (1 - g)))
    power += v0 * (b - d) * (1 - decay) / (1 - g * decay)
    wave = np.exp(power / xi**2 + 1j * u * np.log(s / k)) / (u * u + 0.25)
    wave *= np.cosh(y) * np.sqrt(s * k) / np.pi
    return {
        "call": s - integrate.trapezoid(wave.real, y),
        "digital": integrate.trapezoid((wave * (0.5 - 1j * u)).real, y) / k,
    }


def heston_call(*arguments):
    return stochastic_vol(*arguments)["call"]


def heston_digital(*arguments):
    return stochastic_vol(*arguments)["digital"]


def coin(p, prize):
    return p * prize + 1 - p


def count(mean):
    return {"count": mean, "square": mean + mean * mean}


def waiting(shape, scale):
    return {"time": shape * scale, "logarithm": special.digamma(shape) + np.log(scale)}


def rounded(a):
    return sum(max(0, 1 - n / a) for n in range(1, 10))


def picked(a):
    return 1 + sum((2 * n + 1) * max(0, 1 - n / a) for n in range(1, 4))


def jumps(s, v, intensity, jump_mean, jump_vol):
    """Merton's series."""
    growth = jump_mean + jump_vol**2 / 2
    forward = s * np.exp(0.05 - intensity * np.expm1(growth))
    return np.exp(-0.05) * sum(
        stats.poisson.pmf(n, intensity)
        * black(forward * np.exp(n * growth), 100, v * v + n * jump_vol**2)
        for n in range(30)
    )


def basket(spots, vols, corr):
    variance = vols @ corr @ vols / len(vols) ** 2
    return black(np.exp(np.mean(np.log(spots) - vols**2 / 2) + variance / 2), 95, variance)


def exchange(rho):
    return black(100, 95, 0.2**2 + 0.3**2 - 2 * rho * 0.2 * 0.3)


def bond(zeros):
    pillars = np.array([0, 0.5, 1, 2, 3, 5, 7, 10])
    factors = np.exp(-np.interp(np.arange(1, 13) / 2, pillars, pillars * [0, *zeros]))
    return 2 * factors.sum() + 100 * factors[-1]


def runner_up(means):
    def at_most_one_above(x):
        below = cdf(x - means)
        return below.prod() * (1 + (cdf(means - x) / below).sum())

    return 10 - integrate.quad(at_most_one_above, -10, 10, epsabs=1e-13)[0]


def local_vega(surface):
    """To first order about a flat surface. A change of one step's variance is worth half of
    Black and Scholes's gamma times the squared spot, at the start of that step."""
    v, dt = 0.2, 0.25
    z = np.linspace(-8, 8, 16001)
    price = call(100, 100, 0, v, 1)
    for t in np.arange(4) * dt:
        spots, left = 100 * np.exp(v * t**0.5 * z - v * v * t / 2), v * (1 - t) ** 0.5
        row = [np.interp(t + dt / 2, [0, 0.5, 1], column) for column in surface.T]
        change = np.interp(spots, [80, 95, 110, 125], row) - v
        cash_gamma = spots * pdf(np.log(spots / 100) / left + left / 2) / left
        price += np.average(v * dt * change * cash_gamma, weights=pdf(z))
    return price


def guarded(weights):
    return np.sqrt(weights).sum() * 2**0.25 * special.gamma(0.75) / (2 * np.pi**0.5)


floored = guarded


def up_and_out(s, v):
    """The value is carried back over the 26 dates, by quadrature below the barrier."""
    dt, top = 1 / 26, np.log(130)
    nodes, weights = np.polynomial.legendre.leggauss(400)
    logs = top - 1 + nodes
    terms = np.exp(logs), 130, 0.05, v, dt
    values = call(np.exp(logs), 100, 0.05, v, dt) - call(*terms) - 30 * digital(*terms)

    def back(starts):
        moves = np.subtract.outer(logs, starts).T
        return np.exp(-0.05 * dt) * weights * pdf(moves, (0.05 - v * v / 2) * dt, v * dt**0.5)

    step = back(logs)
    for _ in range(24):
        values = step @ values
    return back(np.log(s)) @ values


@functools.cache
def note_paths(seed):
    """The first date's log-prices, their covariance, the drift, and each path's payoff."""
    vols, dates = np.array([0.22, 0.28, 0.25]), np.arange(1, 5) / 2
    covariance = np.outer(vols, vols) * [[1, 0.6, 0.5], [0.6, 1, 0.4], [0.5, 0.4, 1]] / 2
    drift = (0.03 - vols**2 / 2) / 2
    z = stats.norm.ppf(stats.qmc.Sobol(12, seed=seed).random_base2(17) + 2.0**-31)
    moves = drift + z.reshape(-1, 4, 3) @ np.linalg.cholesky(covariance).T
    logs = np.log([95, 100, 90]) + moves.cumsum(axis=1)
    worst = np.exp(logs.min(axis=2))
    called = worst >= 100
    cash = 4.0 * (worst >= 70) + 100 * called
    cash[:, -1] += ~called[:, -1] * np.where(worst[:, -1] < 60, worst[:, -1], 100)
    payoffs = ((called.cumsum(axis=1) == called) * cash) @ np.exp(-0.03 * dates)
    return logs[:, 0].copy(), covariance, drift, payoffs


def autocallable(spots):
    """One estimate for each of 16 sets of Sobol points. The paths stay as they are, and other spots
    only weigh them anew, by the likelihood of their first step."""
    estimates = []
    for first, covariance, drift, payoffs in map(note_paths, range(16)):
        wanted, drawn = (
            stats.multivariate_normal.logpdf(first, np.log(start) + drift, covariance)
            for start in (spots, [95, 100, 90])
        )
        estimates.append(np.average(payoffs, weights=np.exp(wanted - drawn)))
    return np.array(estimates)


def long_bond(levels):
    """The area under the rate is normal, and linear in each step's level and shock."""
    steps, dt, kappa = 10950, 1 / 365, 0.3
    reach = (1 - (1 - kappa * dt) ** np.arange(steps, -1, -1)) / kappa
    level = np.interp(np.arange(1, steps + 1) * dt, np.arange(1, 13) * 2.5, levels)
    mean = 0.03 * reach[0] + kappa * dt * level @ reach[1:]
    return np.exp(-mean + 0.01**2 * dt * reach[1:] @ reach[1:] / 2)


@functools.cache
def walks(seed):
    z = stats.norm.ppf(stats.qmc.Sobol(6, seed=seed).random_base2(16) + 2.0**-31)
    return 0.3 + 1.2 * z.cumsum(axis=1).T


def on_walk(payoff):
    """As for the autocallable, the paths stay as they are. `x[i]` is the walk at time i + 1."""
    payoffs = functools.cache(lambda seed: payoff(walks(seed)))

    @functools.lru_cache(16)
    def weights(seed, s, v):
        def likelihood(s, v):
            moves = np.diff(walks(seed), axis=0, prepend=s)
            return -(moves**2).sum(axis=0) / (2 * v * v) - 6 * np.log(v)

        return np.exp(likelihood(s, v) - likelihood(0.3, 1.2))

    def prices(s, v):
        def mean(pick):
            return np.array(
                [np.average(pick(payoffs(i)), weights=weights(i, s[()], v[()])) for i in range(16)]
            )

        if isinstance(payoffs(0), dict):
            return {name: mean(operator.itemgetter(name)) for name in payoffs(0)}
        return mean(np.asarray)

    return prices


DATES = np.arange(1, 7)[:, None]


def before(amounts):
    return amounts.cumsum(axis=0) - amounts


def first_time(holds):
    return np.where(holds, DATES, np.inf).min(axis=0)


@on_walk
def parisian(x):
    return ((x[:-2] > 1) & (x[1:-1] > 1) & (x[2:] > 1)).any(axis=0)


@on_walk
def range_accrual(x):
    days = ((x > 0) & (x < 3)).sum(axis=0)
    return {"accrued": days, "capped": days.clip(0, 3), "bonus": days >= 4, "exactly": days == 5}


@on_walk
def uneven_accrual(x):
    return ((x > 0) & (x < 3)).sum(axis=0) >= 4


@on_walk
def tarn(x):
    return ((before(x.clip(0)) < 2) * np.where(x > 0, x, 2 * x - 1)).sum(axis=0)


@on_walk
def counted_tarn(x):
    return ((before(1 * (x > 0)) < 2) * (x - 3)).sum(axis=0)


@on_walk
def memory(x):
    """All the coupons are paid, up to the last date that pays any."""
    return (DATES * (x > 0) * (first_time(x >= 2) >= DATES)).max(axis=0)


@on_walk
def regime(x):
    y = x[0]
    for move in np.diff(x, axis=0):
        y = y + move + (y > 0.5) * (move - 0.3)
    return {"level": y.clip(0), "digital": y > 0}


@on_walk
def reset(x):
    y, paid = x[0], 0
    for move in np.diff(x, axis=0):
        y, paid = np.where(y + move > 1, -1, y + move), paid + (y + move > 1)
    return paid


def twice(s, v):
    above = cdf((s - 1) / (v * 2**0.5))
    return dict.fromkeys(["both", "product", "scaled", "shifted"], above) | {
        "either": s + 1,
        "neither": s,
    }


@on_walk
def parity(x):
    return {"knockIn": (x > 2).any(axis=0) * x[5], "whole": x[5]}


@on_walk
def at_hit(x):
    hit = first_time(x > 1)
    return {
        "level": (x * (hit.clip(0, 6) == DATES)).sum(axis=0),
        "rebate": np.exp(-0.2 * hit),
        "early": hit < 3.5,
        "paid": hit.clip(0, 8),
    }


@on_walk
def chosen_date(x):
    return np.where(x[0] > 0.5, x[4], x[1]) ** 2


@on_walk
def chosen_index(x):
    return np.array([0, 1, 3, 4, 8, 9, 15])[(x > 0).sum(axis=0)]


@on_walk
def knock_out_time(x):
    out = first_time(x < -1)
    return {"coupons": (out > DATES).sum(axis=0), "life": out.clip(0, 7), "inverse": 1 / out}


@on_walk
def lots(x):
    return {
        "floor": x[0] // 3,
        "round": np.round(x[1] / 4) ** 2,
        "mod": x[0] % 5,
        "ceiling": np.ceil(x[2] / 2),
    }


@on_walk
def ladder(x):
    return {f"value[{i}]": (x > i / 2).any(axis=0) & (x >= -2).all(axis=0) for i in (0, 2, 5)}


@on_walk
def until_hit(x):
    return (x >= -1).all(axis=0) * (x[5] + 2)


def atom(s, v):
    return cdf(s / v)


@on_walk
def guarded_root(x):
    return (x[0] > 0) + x[0].clip(0) ** 1.5


def guarded_log(s, v):
    return cdf((np.e - s) / v) - cdf(-s / v)


@on_walk
def ranked(x):
    return np.sort(DATES * (x > 0), axis=0)[3]


def derivative(price, arguments, names):
    if not names:
        return price(arguments)
    name, *indices = re.findall(r"\w+", names[0])
    place = tuple(map(int, indices))
    step, total = 2e-3 * max(abs(arguments[name][place]), 0.1), 0
    for offset, weight in STENCIL.items():
        moved = arguments[name].copy()
        moved[place] += offset * step
        total += weight * derivative(price, arguments | {name: moved}, names[1:])
    return total / step


def rewrite_run(run):
    function = globals().get(re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), run[1]))
    if not function:
        return run[0]
    pairs = (word.split("=") for word in shlex.split(run[2].partition(" --")[0]))
    arguments = {n: np.array(ast.literal_eval(x.replace("%", "e-2")), float) for n, x in pairs}

    def rewrite_line(line):
        output, _, greek = line[2].partition("/")

        def price(arguments):
            prices = function(*arguments.values())
            return prices[output] if isinstance(prices, dict) else prices

        found, bounds = derivative(price, arguments, greek.split(":") if greek else []), line[3]
        if np.ndim(found):
            bounds = f" tol={4 * stats.sem(found):.2g}" + re.sub(r" tol=\S+", "", bounds)
        return f"{line[1]} {round(np.mean(found), 10) + 0:.10g}{bounds}"

    return EXPECT.sub(rewrite_line, run[0])


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or Path(__file__).parent.glob("*/*.spl")):
        path.write_text(RUN.sub(rewrite_run, path.read_text()))
