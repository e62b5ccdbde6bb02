"""Prices from formulas, with no simulation."""

import cmath
import math


def simpson(function, low, high, pairs):
    width = (high - low) / (2 * pairs)
    inner = sum((4 if i % 2 else 2) * function(low + i * width) for i in range(1, 2 * pairs))
    return (function(low) + inner + function(high)) * width / 3


def normal_cdf(x):
    return math.erfc(-x / math.sqrt(2)) / 2


def black_call(forward, strike, variance):
    if variance == 0:
        return max(0, forward - strike)
    d = math.log(forward / strike) / math.sqrt(variance) + math.sqrt(variance) / 2
    return forward * normal_cdf(d) - strike * normal_cdf(d - math.sqrt(variance))


def heston_call(spot, strike, model, t):
    """Lewis's integral, with no interest, over the logarithm of its variable."""
    v0, kappa, theta, xi, rho = model

    def integrand(y):
        u = math.sinh(y)
        z = u - 0.5j
        b = kappa - 1j * rho * xi * z
        d = cmath.sqrt(b * b + xi * xi * (z * z + 1j * z))
        g, decay = (b - d) / (b + d), cmath.exp(-d * t)
        power = kappa * theta * ((b - d) * t - 2 * cmath.log((1 - g * decay) / (1 - g)))
        power += v0 * (b - d) * (1 - decay) / (1 - g * decay)
        wave = cmath.exp(power / xi**2 + 1j * u * math.log(spot / strike))
        return wave.real / (u * u + 0.25) * math.cosh(y)

    return spot - math.sqrt(spot * strike) / math.pi * simpson(integrand, 0, 12, 10_000)


def gamma_cdf(shape, x):
    term = math.exp(shape * math.log(x) - x - math.lgamma(shape + 1))
    total, n = 0, 0
    while n < x or term > 1e-17:
        total += term
        n += 1
        term *= x / (shape + n)
    return total


def noncentral_chi_squared_cdf(x, degrees, centrality):
    half = centrality / 2
    return sum(
        math.exp(j * math.log(half) - half - math.lgamma(j + 1)) * gamma_cdf(degrees / 2 + j, x / 2)
        for j in range(int(half + 12 * math.sqrt(half) + 30))
    )


def cev_put(strike, volatility, beta, t):
    """Schroder's formula, for a spot of 1 that is absorbed at 0, and a beta below 1."""
    scale = 1 / ((1 - beta) ** 2 * volatility**2 * t)
    a, b = scale * strike ** (2 * (1 - beta)), 1 / (1 - beta)
    above = 1 - noncentral_chi_squared_cdf(a, b + 2, scale)
    return above - strike * noncentral_chi_squared_cdf(scale, b, a) - 1 + strike
