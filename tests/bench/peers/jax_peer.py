"""The models in JAX, in double precision: one compiled scan over the steps of a chunk of paths.

Chunks stay in the cache, and run on a thread for each core, which XLA alone would not fill.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from serving import THREADS, report, serve, time_formula

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_cpu_enable_async_dispatch", False)
POOL = ThreadPoolExecutor(THREADS)


def walk(step, start, key, steps, shape):
    """Folds `step(state, number, normals)`."""

    def body(state, number):
        return step(state, number, jax.random.normal(jax.random.fold_in(key, number), shape)), None

    return jax.lax.scan(body, start, jnp.arange(steps))[0]


def european(key, paths, steps, s, k, r, v, t):
    stock = s * jnp.exp((r - v * v / 2) * t + v * jnp.sqrt(t) * jax.random.normal(key, (paths,)))
    return jnp.exp(-r * t) * jnp.maximum(0, stock - k)


def asian(key, paths, steps, s, r, v, t):
    def step(state, _, z):
        stock = state[0] * jnp.exp((r - v * v / 2) * t / steps + v * jnp.sqrt(t / steps) * z)
        return stock, state[1] + stock

    stock, total = walk(step, (jnp.full(paths, s),) * 2, key, steps, (paths,))
    return jnp.exp(-r * t) * jnp.maximum(0, stock - total / (steps + 1))


def heston(key, paths, steps, s, k, barrier, r, v0, kappa, theta, xi, rho, t):
    """In the form of heston_tuned.c. The variance's normal gives the other branch its uniform."""
    dt, decay = t / steps, jnp.exp(-kappa * t / steps)
    k3, k2 = (1 - rho**2) * dt / 2, rho / xi + (kappa * rho / xi - 0.5) * dt / 2
    loading, gain = k2 + k3 / 2, theta * (1 - decay)

    def step(state, _, z):
        x, highest, v = state
        m = decay * v + gain
        psi = xi**2 * (1 - decay) / kappa * (decay * v + gain / 2) / m**2
        centre, size = m * jnp.sqrt(1 - jnp.minimum(psi, 1.5) / 2), m * (psi + 1) / 2
        room, is_quadratic = 1 - 2 * loading * (m - centre), psi <= 1.5
        square = (jnp.sqrt(centre) + jnp.sqrt(m - centre) * z[0]) ** 2
        jump = size * jnp.maximum(0, jnp.log(m / (size * jax.scipy.special.ndtr(z[0]))))
        after = jnp.where(is_quadratic, square, jump)
        log = jnp.log(jnp.where(is_quadratic, room, 1 + loading * m / (1 - loading * size)))
        shift = jnp.where(is_quadratic, log / 2 - loading * centre / room, -log)
        x += r * dt + shift - k3 / 2 * v + k2 * after + jnp.sqrt(k3 * (v + after)) * z[1]
        return x, jnp.maximum(highest, x), after

    start = jnp.zeros(paths), jnp.zeros(paths), jnp.full(paths, v0)
    x, highest, _ = walk(step, start, key, steps, (2, paths))
    return (s * jnp.exp(highest) < barrier) * jnp.exp(-r * t) * jnp.maximum(0, s * jnp.exp(x) - k)


def basket(key, paths, steps, k, barrier, r, t, weights, vols, corr):
    loadings = vols[:, None] * jnp.sqrt(t / steps) * jnp.linalg.cholesky(corr)
    drifts = (r - vols[:, None] ** 2 / 2) * t / steps

    def step(state, _, z):
        logs = state[0] + drifts + loadings @ z
        return logs, jnp.minimum(state[1], weights @ jnp.exp(logs))

    shape = len(weights), paths
    logs, lowest = walk(step, (jnp.zeros(shape), jnp.full(paths, weights.sum())), key, steps, shape)
    return (lowest > barrier) * jnp.exp(-r * t) * jnp.maximum(0, weights @ jnp.exp(logs) - k)


def note(key, paths, steps, barrier, coupon, discount, corr, drifts, vols):
    loadings = vols[:, :, None] / math.sqrt(365) * jnp.linalg.cholesky(corr)

    def step(state, day, z):
        x = state[0] + drifts[day][:, None] / 365 + loadings[day] @ z
        return x, jnp.minimum(state[1], x)

    shape = len(corr), paths
    x, lowest = walk(step, (jnp.zeros(shape),) * 2, key, steps, shape)
    redemption = jnp.where(lowest.min(0) <= jnp.log(barrier), jnp.minimum(1, jnp.exp(x.min(0))), 1)
    return discount * (coupon + 1000 * redemption)


def libor(key, paths, steps, vol, curve):
    """A scan over the rates, as XLA's running sums are slow. It skips those that have fixed."""

    def step(accrued, number, z):
        def update(rate, state):
            accrued, exponent = state
            exponent += vol * vol / 4 * accrued[rate] / (1 + accrued[rate])
            return accrued.at[rate].multiply(jnp.exp(exponent)), exponent

        start = accrued, vol * (z / 2 - vol / 8)
        return jax.lax.fori_loop(number + 1, len(curve), update, start)[0]

    accrued = walk(step, jnp.outer(curve / 4, jnp.ones(paths)), key, steps, (paths,))
    bonds = jnp.cumprod(1 / (1 + accrued[steps:]), axis=0)
    ends, strikes = np.array([4, 8, 20, 28, 40]) - 1, np.array([0.045, 0.05, 0.055])[:, None, None]
    swaps = 1 - bonds[ends] - strikes * jnp.cumsum(bonds, axis=0)[ends] / 4
    return 100 * jnp.maximum(0, swaps).sum((0, 1)) / jnp.prod(1 + accrued[:steps], axis=0)


def localvol(key, paths, steps, s, k, r, t, times, spots, vols):
    """In the form of localvol_tuned.c."""
    dt, last = t / steps, len(spots) - 1
    middles = (jnp.arange(steps) + 0.5) * dt
    rows = jnp.sqrt(dt) * jax.vmap(partial(jnp.interp, middles, times), 1, 1)(vols)
    slopes = jnp.diff(rows, append=rows[:, -1:])

    def step(stock, number, z):
        place = jnp.clip((stock - spots[0]) * (last / (spots[-1] - spots[0])), 0, last)
        cell = place.astype(jnp.int32)
        spread = rows[number][cell] + (place - cell) * slopes[number][cell]
        return stock * jnp.exp(r * dt + spread * (z - spread / 2))

    stock = walk(step, jnp.full(paths, s), key, steps, (paths,))
    return jnp.exp(-r * t) * jnp.maximum(0, stock - k)


CHUNKS = {
    european: 1 << 17,
    asian: 4096,
    heston: 2048,
    basket: 512,
    note: 4096,
    libor: 4096,
    localvol: 4096,
}


@partial(jax.jit, static_argnums=(0, 1))
def sums(model, steps, number, left, terms):
    payoffs = model(jax.random.key(number), CHUNKS[model], steps, *terms)
    wanted = jnp.where(jnp.arange(len(payoffs)) < left, payoffs, 0)
    return jnp.stack([wanted.sum(), wanted @ wanted])


def price(model, paths, steps, *given):
    terms = [jnp.array(np.array(term, float)) for term in given]

    def chunk(first):
        return np.asarray(sums(model, steps, first, paths - first, terms))

    return sum(POOL.map(chunk, range(0, paths, CHUNKS[model])))


@jax.jit
def call(s, k, r, v, t):
    cdf, spread = jax.scipy.special.ndtr, v * jnp.sqrt(t)
    d2 = (jnp.log(s / k) + r * t) / spread - spread / 2
    return s * cdf(d2 + spread) - k * jnp.exp(-r * t) * cdf(d2)


def formula(columns_path, *rest):
    columns = [jnp.array(column) for column in np.fromfile(columns_path).reshape(5, -1)]
    return time_formula(lambda *row: np.asarray(call(*row)), columns, *rest)


if __name__ == "__main__":
    serve({m.__name__: partial(report, partial(price, m)) for m in CHUNKS} | {"formula": formula})
