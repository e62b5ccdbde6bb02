"""The bins of test_fit.py, in the order of the rows of fit.spl."""

import numpy as np
from scipy import stats

TAIL = [1e-4, 1e-3, 0.01, 0.04, 0.1, 0.2, 0.3, 0.4]
LEVELS = [*TAIL, 0.5, *(1 - level for level in reversed(TAIL))]


def cir_rate(r0, sigma, kappa=0.5, theta=0.04, t=0.5):
    unit = sigma**2 * -np.expm1(-kappa * t) / (4 * kappa)
    return stats.ncx2(4 * kappa * theta / sigma**2, r0 * np.exp(-kappa * t) / unit, scale=unit)


# The parameters lie on both sides of each place where a sampler changes its method.
SAMPLERS = {
    "uniform": (stats.uniform, [()]),
    "normal": (stats.norm, [()]),
    "bernoulli": (stats.bernoulli, [(0.3,), (0.01,), (0.98,)]),
    "exponential": (lambda rate: stats.expon(scale=1 / rate), [(4,), (1e-3,)]),
    "lognormal": (lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)), [(1, 0.2), (-2, 3)]),
    "poisson": (stats.poisson, [(0.02,), (2.5,), (9.99,), (10,), (47.3,), (5000,), (1e9,)]),
    "gamma": (
        lambda shape, scale: stats.gamma(shape, scale=scale),
        [(0.02, 2), (0.5, 1), (0.999, 3), (1, 1), (2.5, 0.1), (50, 3), (1e5, 1)],
    ),
    "chiSquared": (stats.chi2, [(0.3,), (1,), (2,), (7.5,), (300,)]),
    "studentT": (stats.t, [(0.5,), (1,), (2,), (4.5,), (200,)]),
    "beta": (stats.beta, [(2, 3), (0.5, 0.5), (0.05, 4), (1, 1), (300, 0.7), (400, 900)]),
    "compound": (lambda n, shape: stats.gamma(n * shape), [(1, 2), (3, 0.4), (6, 1)]),
    "poisson of gamma": (
        lambda shape, scale: stats.nbinom(shape, 1 / (1 + scale)),
        [(2, 5), (0.5, 40), (30, 0.3)],
    ),
    "cir": (cir_rate, [(0.03, 0.1), (0.03, 0.25), (0.03, 0.6), (0.9, 0.3), (1e-4, 0.4)]),
    "pareto": (lambda shape, least: stats.pareto(shape, scale=least), [(1.5, 1), (0.3, 50)]),
    "weibull": (lambda shape, scale: stats.weibull_min(shape, scale=scale), [(1.5, 2), (0.2, 9)]),
    "binomial": (
        stats.binom,
        [(7, 0.4), (19, 0.5), (20, 0.5), (100, 0.89), (1e4, 0.3), (1e9, 3e-9), (1e12, 0.7)],
    ),
    "negativeBinomial": (
        lambda mean, size: stats.nbinom(size, size / (size + mean)),
        [(10, 5), (0.3, 0.1), (4000, 80)],
    ),
    "categorical": (
        lambda a, b: stats.rv_discrete(values=([1, 2, 4], [a, b, 1 - a - b])),
        [(0.2, 0.5), (0.9, 0.02)],
    ),
    "empirical": (lambda: stats.randint(0, 40), [()]),
    "studentTCopula": (lambda nu: stats.uniform(), [(4,), (0.3,), (500,)]),
}


def case(name, distribution, parameters):
    edges = [float(f"{edge:.11g}") for edge in distribution.ppf(LEVELS)]
    chances = [float(f"{chance:.9g}") for chance in distribution.cdf(edges)]
    return {"name": name, "parameters": parameters, "edges": edges, "chances": chances}


def rounds():
    for index in range(max(len(choices) for _, choices in SAMPLERS.values())):
        yield [
            case(name, make(*choices[index % len(choices)]), choices[index % len(choices)])
            for name, (make, choices) in SAMPLERS.items()
        ]
