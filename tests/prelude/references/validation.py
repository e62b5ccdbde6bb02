#!/usr/bin/python3
"""Prints the reference values of `splc validate` that take more than a line of arithmetic.

It needs Debian's quantlib-python and python3-scipy, and does not run splc.
"""

import models
import numpy as np
import QuantLib as ql
from market import black_scholes
from scipy import integrate, interpolate, stats


def lognormal_call(mean, variance, strike):
    return ql.blackFormula(ql.Option.Call, strike, np.exp(mean + variance / 2), np.sqrt(variance))


def geometric_asian(r=0.05, v=0.2):
    times = np.linspace(0, 1, 33)
    mean = np.log(100) + (r - v**2 / 2) * times.mean()
    return np.exp(-r) * lognormal_call(mean, v**2 * np.minimum.outer(times, times).mean(), 100)


def down_and_out(barrier=90, r=0.05, v=0.2):
    plain, mirrored = (black_scholes(s, 100, r, v, 1)[0] for s in (100, barrier**2 / 100))
    return plain - (barrier / 100) ** (2 * r / v**2 - 1) * mirrored


def barrier_delta(r=0.05, v=0.2):
    """Of a digital at 100 that needs the stock above 95 at half a year."""
    rho, rest = np.sqrt(0.5), np.sqrt(0.5)
    early, late = (
        (np.log(100 / k) + (r - v**2 / 2) * t) / (v * t**0.5) for k, t in [(95, 0.5), (100, 1)]
    )
    through_early = stats.norm.pdf(early) * stats.norm.cdf((late - rho * early) / rest) / rho
    through_late = stats.norm.pdf(late) * stats.norm.cdf((early - rho * late) / rest)
    return np.exp(-r) * (through_early + through_late) / (100 * v)


def tail(law, level):
    """The quantile and the tail mean, each with its spread."""
    at, share = law.ppf(level), min(level, 1 - level)
    bounds = {"lb": at} if level >= 0.5 else {"ub": at}
    first, second = (law.expect(lambda x, n=n: (x - at) ** n, **bounds) for n in (1, 2))
    spread = np.sqrt(level * (1 - level)) / law.pdf(at)
    return at, spread, at + first / share, np.sqrt(second - first**2) / share


def bermudan_put(dates=10, r=0.06, v=0.2, width=2e-4):
    """Backward induction on a grid of log-prices."""
    spots = 36 * np.exp(np.arange(-15000, 15001) * width)
    dt, payoff = 1 / dates, np.maximum(40 - spots, 0)
    weights = stats.norm.pdf(np.arange(-3000, 3001) * width, (r - v**2 / 2) * dt, v * dt**0.5)
    value = payoff
    for _ in range(dates):
        held = np.exp(-r * dt) * np.correlate(value, weights * width, "same")
        value = np.maximum(held, payoff)
    return held[15000]


SPLINE = interpolate.CubicSpline([0, 0.2, 0.7, 1], [1, 3, 2, 4], bc_type="natural")
RATES = models.short_rates(0.03, 0.5, 0.04, 0.25)
VALUES = {
    "call, put": black_scholes(100, 100, 0.05, 0.2, 1),
    "digital": np.exp(-0.05) * stats.norm.cdf(0.15),
    "geometricAsian": geometric_asian(),
    "downAndOut": down_and_out(),
    "exchange": black_scholes(100, 100, 0, np.sqrt(0.2**2 + 0.3**2 - 0.2 * 0.3), 1)[0],
    "localVol": black_scholes(100, 100, 0.05, np.sqrt(0.04 + 0.05 / 2), 1)[0],
    "heston": models.heston_prices(0.05, 0.04, 1.5, 0.06, 0.6, -0.7, 1),
    "merton": models.merton_calls(0.05, 0.2, 1, -0.1, 0.15)[1],
    "varianceGamma": models.variance_gamma_calls(0.05, 0.2, 0.3, -0.15)[1],
    "vasicekCap": RATES["vasicek"]["cap"],
    "cirCap": RATES["cir"]["cap"],
    "hullWhiteCall": models.hull_white_prices(0.1, 0.01)["calls"][0],
    "spline": integrate.quad(SPLINE, 0, 1, points=[0.2, 0.7])[0],
    "bermudanPut": bermudan_put(),
    "digitalDelta, digitalVega": np.exp(-0.05) * stats.norm.pdf(0.15) * np.array([1 / 20, -1.75]),
    "barrierDelta": barrier_delta(),
    "gamma": stats.norm.pdf(0.35) / 20,
    "lowQuantile, lowTailMean": tail(stats.norm, 0.05),
    "highQuantile, highTailMean": tail(stats.expon, 0.95),
    "threeYears": black_scholes(100, 100, 0.05, 0.2, 3)[0],
    "normalTail": stats.norm.cdf(-1.5),
    "poissonSmall, poissonLarge": (stats.poisson.cdf(1, 2.5), stats.poisson.cdf(45, 50)),
    "gammaSmall, gammaLarge": (stats.gamma.cdf(0.1, 0.5), stats.gamma.cdf(12, 7.5, scale=2)),
    "chiSquared": stats.chi2.cdf(2, 3),
    "studentT": stats.t.cdf(-1, 4.5),
    "normalCdf, farNormalCdf": stats.norm.cdf([0.75, -6]).tolist(),
    "normalQuantile, farNormalQuantile": stats.norm.ppf([0.875, 2**-20]).tolist(),
}

if __name__ == "__main__":
    for name, value in VALUES.items():
        print(name, value)
