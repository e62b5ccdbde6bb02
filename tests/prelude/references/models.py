"""The values of processes.spl: QuantLib's, and closed forms in the limits that it refuses."""

import numpy as np
import QuantLib as ql
from market import black_scholes, date_at, discount_curve, flat, quote
from outputs import Near
from scipy import integrate, stats

STRIKES = 80, 100, 115
CURVE = discount_curve([1, 2, 5, 10], [0.98, 0.95, 0.85, 0.68])


def calls(engine, t):
    def price(strike):
        payoff = ql.PlainVanillaPayoff(ql.Option.Call, strike)
        option = ql.VanillaOption(payoff, ql.EuropeanExercise(date_at(t)))
        option.setPricingEngine(engine)
        return option.NPV()

    return [price(strike) for strike in STRIKES]


def black_calls(s, r, variance, t):
    return np.array([black_scholes(s, k, r, np.sqrt(variance / t), t)[0] for k in STRIKES])


def span(kappa, t):
    return -np.expm1(-kappa * t) / kappa if kappa else t


def heston_prices(r, v0, kappa, theta, xi, rho, t):
    if xi and v0:
        # QuantLib wants a positive speed, and a correlation inside its bounds.
        parameters = v0, max(kappa, 1e-8), theta, xi, max(rho, -1 + 1e-8)
        model = ql.HestonModel(ql.HestonProcess(flat(r), flat(0), quote(100), *parameters))
        prices = calls(ql.AnalyticHestonEngine(model, 1e-9, 1_000_000), t)
    else:
        prices = black_calls(100, r, theta * t + (v0 - theta) * span(kappa, t), t)
    return {
        "calls": prices,
        "forward": 100 * np.exp(r * t),
        "variance": theta + (v0 - theta) * np.exp(-kappa * t),
        "isNegative": 0,
    }


def heston_forwards():
    return [100 * np.exp(0.05 * 2)] * 2


def merton_calls(r, v, rate, jump_mean, jump_vol):
    """Merton's series: given the number of jumps, the stock is log-normal."""
    growth = jump_mean + jump_vol**2 / 2
    return sum(
        stats.poisson.pmf(n, rate)
        * black_calls(100 * np.exp(n * growth - rate * np.expm1(growth)), r, variance, 1)
        for n in range(300)
        for variance in [v**2 + n * jump_vol**2]
    )


def variance_gamma_calls(r, v, nu, theta):
    """Given the clock, the stock is log-normal."""
    if not nu:
        return black_calls(100, r, v**2, 1)
    growth = theta + v**2 / 2

    def given(level):
        clock = stats.gamma.ppf(level, 1 / nu, scale=nu)
        s = 100 * np.exp(growth * clock) * (1 - growth * nu) ** (1 / nu)
        return black_calls(s, r, v**2 * clock, 1)

    return integrate.quad_vec(given, 0, 1, epsrel=1e-7)[0]


def jump_prices(r, v, rate, jump_mean, jump_vol, nu, theta):
    return {
        "merton": merton_calls(r, v, rate, jump_mean, jump_vol),
        "mertonForward": 100 * np.exp(r * 0.1),
        "varianceGamma": variance_gamma_calls(r, v, nu, theta),
        "varianceGammaForward": 100 * np.exp(r * 0.1),
    }


def local_vol_prices(v, slope, elasticity):
    engine = ql.AnalyticCEVEngine(100, v * 100 ** (1 - elasticity), elasticity, flat(0))
    return {
        "ramp": black_calls(100, 0.03, v**2 + v * slope + slope**2 / 3, 1),
        "elastic": calls(engine, 1) if v else black_calls(100, 0, 0, 1),
    }


def covariances(a, b, c):
    return 1.5 * np.array([[1, a, b], [a, 1, c], [b, c, 1]])


def affine_bond(r0, kappa, theta, constant, linear, t):
    """For a rate whose variance grows by `constant + linear * r`, from Riccati's equations."""

    def slopes(_, y):
        b = y[1]
        return constant * b**2 / 2 - kappa * theta * b, 1 - kappa * b - linear * b**2 / 2

    a, b = integrate.solve_ivp(slopes, (0, t), (0, 0), rtol=1e-12, atol=1e-14).y[:, -1]
    return np.exp(a - b * r0)


def cir_cap(r0, kappa, theta, sigma, t):
    """The rate is a Poisson mixture of gamma distributions."""
    scale = sigma**2 * span(kappa, t) / 2
    counts = np.arange(0 if kappa else 1, 400)
    shapes = 2 * kappa * theta / sigma**2 + counts
    above = shapes * scale * stats.gamma.sf(r0 / scale, shapes + 1)
    above -= r0 * stats.gamma.sf(r0 / scale, shapes)
    return stats.poisson.pmf(counts, r0 * np.exp(-kappa * t) / scale) @ above


def short_rates(r0, kappa, theta, sigma, t=2, dt=1 / 25):
    mean = theta + (r0 - theta) * np.exp(-kappa * t)
    spread = sigma / 10 * np.sqrt(span(2 * kappa, t))
    # The trapezoid rule's error on the mean path is below dt^2 / 12 times its first slope.
    bias = dt**2 / 12 * kappa * abs(theta - r0)
    return {
        "vasicek": {
            "bond": Near(affine_bond(r0, kappa, theta, (sigma / 10) ** 2, 0, t), bias),
            "mean": mean,
            "cap": ql.bachelierBlackFormula(ql.Option.Call, r0, mean, spread),
        },
        "cir": {
            "bond": Near(affine_bond(r0, kappa, theta, 0, sigma**2, t), bias),
            "mean": mean,
            "cap": cir_cap(r0, kappa, theta, sigma, t) if sigma else max(0, mean - r0),
        },
        "isNegative": 0,
    }


def hull_white_bonds(kappa, sigma):
    # QuantLib takes the forward rate from a finite difference.
    model = ql.HullWhite(CURVE, kappa, sigma)
    return [Near(model.discountBond(t, 8, 0.03), 1e-8) for t in (0, 0.5, 3, 8)]


def hull_white_prices(kappa, sigma):
    """Jamshidian's formula for an option on a bond."""

    def call(t):
        spread = sigma * span(kappa, 8 - t) * np.sqrt(span(2 * kappa, t))
        return ql.blackFormula(ql.Option.Call, 0.8 * CURVE.discount(t), CURVE.discount(8.0), spread)

    curve = [CURVE.discount(t) for t in (0.4, 2.0, 7.0, 12.0)]
    return {"curve": curve, "calls": [call(2.0), call(3.0)]}


def hull_white_curve(_kappa, _sigma):
    return [CURVE.discount(t) for t in (0.4, 3.0, 7.0)]
