"""The models in Numba: a compiled loop over paths on every core, with fastmath.

Each task has its own NumPy generator, whose ziggurat beats the functions of np.random. One cannot
be shared in a prange, so the tasks run on threads without the interpreter's lock.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numba
import numpy as np
from serving import THREADS, report, serve, time_formula

TASKS = 8 * THREADS
POOL = ThreadPoolExecutor(THREADS)
compiled = numba.njit(fastmath=True, nogil=True, error_model="numpy")


@compiled
def european(random, payoffs, steps, s, k, r, v, t):
    spread, strike = v * math.sqrt(t), k * math.exp(-r * t)
    centre = math.log(s) - spread**2 / 2
    for path in range(len(payoffs)):
        payoffs[path] = max(0, math.exp(centre + spread * random.standard_normal()) - strike)


@compiled
def asian(random, payoffs, steps, s, r, v, t):
    drift, spread = (r - v * v / 2) * t / steps, v * math.sqrt(t / steps)
    for path in range(len(payoffs)):
        stock = total = s
        for _ in range(steps):
            stock *= math.exp(drift + spread * random.standard_normal())
            total += stock
        payoffs[path] = math.exp(-r * t) * max(0, stock - total / (steps + 1))


@compiled
def heston(random, payoffs, steps, s, k, barrier, r, v0, kappa, theta, xi, rho, t):
    """In the form of heston_tuned.c. A path stops when it is knocked out."""
    dt, decay, level = t / steps, math.exp(-kappa * t / steps), math.log(barrier / s)
    gain, scale = theta * (1 - decay), xi * xi * (1 - decay) / kappa
    k2, k3 = dt / 2 * (kappa * rho / xi - 0.5) + rho / xi, dt / 2 * (1 - rho * rho)
    loading = k2 + k3 / 2
    for path in range(len(payoffs)):
        x, v = 0.0, v0
        for _ in range(steps):
            m = decay * v + gain
            psi = scale * (decay * v + gain / 2) / (m * m)
            if psi <= 1.5:
                centre = m * math.sqrt(1 - psi / 2)
                after = (math.sqrt(centre) + math.sqrt(m - centre) * random.standard_normal()) ** 2
                room = 1 - 2 * loading * (m - centre)
                shift = math.log(room) / 2 - loading * centre / room
            else:
                size = m * (psi + 1) / 2
                after = size * max(0, math.log(m / size) + random.standard_exponential())
                shift = -math.log(1 + loading * m / (1 - loading * size))
            noise = math.sqrt(k3 * (v + after)) * random.standard_normal()
            x += r * dt + shift - k3 / 2 * v + k2 * after + noise
            v = after
            if x >= level:
                break
        payoffs[path] = 0 if x >= level else math.exp(-r * t) * max(0, s * math.exp(x) - k)


@numba.njit(fastmath=True, inline="always")
def correlated(random, factor, z, asset):
    """Called for each asset in turn."""
    z[asset] = random.standard_normal()
    shock = 0.0
    for other in range(asset + 1):
        shock += factor[asset, other] * z[other]
    return shock


@compiled
def basket(random, payoffs, steps, k, barrier, r, t, weights, vols, factor):
    drifts, spreads = (r - vols**2 / 2) * t / steps, vols * math.sqrt(t / steps)
    z = np.empty(len(weights))
    for path in range(len(payoffs)):
        logs, level = np.log(weights), 0.0
        for _ in range(steps):
            level = 0.0
            for i in range(len(z)):
                logs[i] += drifts[i] + spreads[i] * correlated(random, factor, z, i)
                level += math.exp(logs[i])
            if level <= barrier:
                break
        payoffs[path] = 0 if level <= barrier else math.exp(-r * t) * max(0, level - k)


@compiled
def note(random, payoffs, steps, barrier, coupon, discount, factor, drifts, vols):
    moves, spreads, z = drifts / 365, vols / math.sqrt(365), np.empty(len(factor))
    for path in range(len(payoffs)):
        x, lowest = np.zeros(len(z)), 0.0
        for day in range(steps):
            for i in range(len(z)):
                x[i] += moves[day, i] + spreads[day, i] * correlated(random, factor, z, i)
                lowest = min(lowest, x[i])
        redemption = min(1, math.exp(x.min())) if lowest <= math.log(barrier) else 1
        payoffs[path] = discount * (coupon + 1000 * redemption)


@compiled
def libor(random, payoffs, steps, vol, curve):
    for path in range(len(payoffs)):
        accrued = curve / 4
        for step in range(steps):
            exponent = vol * (random.standard_normal() / 2 - vol / 8)
            for i in range(step + 1, len(accrued)):
                exponent += vol * vol / 4 * accrued[i] / (1 + accrued[i])
                accrued[i] *= math.exp(exponent)
        bond, annuity, total = 1.0, 0.0, 0.0
        for period in range(len(accrued) - steps):
            bond /= 1 + accrued[steps + period]
            annuity += bond / 4
            if period + 1 in (4, 8, 20, 28, 40):
                for strike in (0.045, 0.05, 0.055):
                    total += max(0, 1 - bond - strike * annuity)
        payoffs[path] = 100 * total / np.prod(1 + accrued[:steps])


@compiled
def localvol(random, payoffs, steps, s, k, r, t, times, spots, vols):
    """In the form of localvol_tuned.c. The paths advance together, as each step of one path would
    wait for the last."""
    dt, last = t / steps, len(spots) - 1
    scale, row = last / (spots[last] - spots[0]), np.empty(last + 2)
    payoffs[:] = s
    for step in range(steps):
        down = np.interp((step + 0.5) * dt, times, np.arange(len(times)))
        top = min(int(down), len(times) - 2)
        row[:-1] = math.sqrt(dt) * (vols[top] + (down - top) * (vols[top + 1] - vols[top]))
        row[-1] = row[last]
        for path in range(len(payoffs)):
            place = min(last, max(0, (payoffs[path] - spots[0]) * scale))
            cell = int(place)
            spread = row[cell] + (place - cell) * (row[cell + 1] - row[cell])
            payoffs[path] *= math.exp(r * dt + spread * (random.standard_normal() - spread / 2))
    payoffs[:] = math.exp(-r * t) * np.maximum(0, payoffs - k)


@compiled
def sums(model, random, paths, steps, terms):
    buffer, total, squares = np.empty(2048), 0.0, 0.0
    for first in range(0, paths, len(buffer)):
        payoffs = buffer[: paths - first]
        model(random, payoffs, steps, *terms)
        for payoff in payoffs:
            total += payoff
            squares += payoff * payoff
    return total, squares


def as_term(value):
    """A square matrix is one of correlations, and the models take its factor."""
    term = np.array(value, float)
    if term.ndim == 2 and len(term) == len(term.T):
        return np.linalg.cholesky(term)
    return term if term.ndim else float(term)


def price(model, paths, steps, *given):
    terms = tuple(map(as_term, given))

    def task(number):
        random = np.random.Generator(np.random.SFC64(number))
        return sums(model, random, (paths + number) // TASKS, steps, terms)

    return np.sum(list(POOL.map(task, range(TASKS))), axis=0)


@numba.vectorize(["f8(f8, f8, f8, f8, f8)"], target="parallel", fastmath=True)
def call(s, k, r, v, t):
    spread = v * math.sqrt(t)
    d1 = (math.log(s / k) + r * t) / spread + spread / 2
    owed = k * math.exp(-r * t) * math.erfc((spread - d1) * math.sqrt(0.5))
    return (s * math.erfc(-d1 * math.sqrt(0.5)) - owed) / 2


def formula(columns_path, *rest):
    return time_formula(call, np.fromfile(columns_path).reshape(5, -1), *rest)


if __name__ == "__main__":
    models = european, asian, heston, basket, note, libor, localvol
    serve({m.__name__: partial(report, partial(price, m)) for m in models} | {"formula": formula})
