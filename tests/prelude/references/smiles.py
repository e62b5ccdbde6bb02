"""The values of smiles.spl and insurance.spl, from QuantLib, SciPy and closed forms."""

from collections import defaultdict

import numpy as np
import QuantLib as ql
from market import DAYS, TODAY, black_scholes, date_at, discount_curve, flat, quote
from outputs import Near
from scipy import integrate, stats


def price(engine, strike, t, side=ql.Option.Call):
    option = ql.VanillaOption(ql.PlainVanillaPayoff(side, strike), ql.EuropeanExercise(date_at(t)))
    option.setPricingEngine(engine)
    return option.NPV()


def settled(at_size):
    """Finite differences on a fine mesh, with their change from a coarser one as the error."""
    coarse, fine = at_size(1), at_size(2)
    return Near(fine, abs(fine - coarse))


def cash_dividends(days, amounts, v):
    curve = discount_curve([0.2, 1], [0.99, 0.93])
    volatility = ql.BlackConstantVol(TODAY, ql.NullCalendar(), v, DAYS)
    process = ql.BlackScholesMertonProcess(
        quote(100), flat(0), curve, ql.BlackVolTermStructureHandle(volatility)
    )
    paid = defaultdict(float)
    for day, amount in zip(days, amounts, strict=True):
        paid[day] += amount
    coming = sorted((day, amount) for day, amount in paid.items() if 0 < day < 146)
    dividends = [ql.FixedDividend(amount, TODAY + day) for day, amount in coming]
    # One that goes ex on the last day only lowers what the call gets.
    strike = 95 + paid[146]

    def call(size):
        engine = ql.FdBlackScholesVanillaEngine(process, dividends, 800 * size, 1600 * size)
        return price(engine, strike, 0.4)

    left = 100 - sum(amount * curve.discount(TODAY + day) for day, amount in coming)
    forward = left / curve.discount(0.4) - (strike - 95)
    return {
        "call": settled(call) if v else curve.discount(0.4) * max(0, forward - 95),
        "forward": forward,
    }


def sabr_calls(alpha, beta, nu, rho):
    def call(k):
        if nu:

            def at_size(size):
                mesh = 50 * size, 400 * size, 50 * size
                engine = ql.FdSabrVanillaEngine(1, alpha, beta, nu, rho, flat(0), *mesh)
                return price(engine, k, 0.4)

            return settled(at_size)
        if beta == 1 or not alpha:
            return black_scholes(1, k, 0, alpha, 0.4)[0]
        if beta:
            return price(ql.AnalyticCEVEngine(1, alpha, beta, flat(0)), k, 0.4)
        # Brownian motion that is absorbed at 0, by reflection.
        own, image = (ql.bachelierBlackFormula(1, k, f, alpha * 0.4**0.5) for f in (1, -1))
        return own - image

    return {"calls": [call(k) for k in (0.5, 1, 1.3)], "forward": 1, "isNegative": 0}


def g2_prices(a, sigma, b, eta, rho):
    curve = discount_curve([1, 2, 5, 10], [0.98, 0.95, 0.85, 0.68])

    def variance(expiry, maturity):
        def loading(speed, s):
            if not speed:
                return maturity - expiry
            return (np.exp(-speed * (expiry - s)) - np.exp(-speed * (maturity - s))) / speed

        def rate(s):
            x, y = sigma * loading(a, s), eta * loading(b, s)
            return x * x + y * y + 2 * rho * x * y

        return integrate.quad(rate, 0, expiry)[0]

    def put(expiry, maturity, k):
        if min(a, b, sigma, eta) > 0:
            return ql.G2(curve, a, sigma, b, eta, rho).discountBondOption(-1, k, expiry, maturity)
        now, forward = curve.discount(expiry), curve.discount(maturity) / curve.discount(expiry)
        return ql.blackFormula(-1, k, forward, np.sqrt(max(0, variance(expiry, maturity))), now)

    return {"puts": [put(0.01, 1.0, 0.98), put(4.0, 9.0, 0.82)], "bond": curve.discount(12.0)}


def ssvi(t, y, level, rho):
    theta = level**2 * t
    z = y / np.sqrt(theta * (1 + theta))
    return np.sqrt(theta / 2 * (1 + rho * z + np.sqrt((z + rho) ** 2 + 1 - rho**2)) / t)


def repriced(r, level, rho, strikes):
    def option(t, k):
        forward = 100 * np.exp(r * t)
        return black_scholes(forward, k, 0, ssvi(t, np.log(k / forward), level, rho), t)[k < 100]

    return [[option(t, k) for k in (strikes[0], 100, strikes[-1])] for t in (0.1, 0.25)]


def treaty(mean, size, shape):
    layer = integrate.quad(lambda x: x**-shape, 5, 25)[0]
    below = stats.nbinom(size, size / (size + mean * 10**-shape)).pmf(0)
    return {
        "ceded": mean * layer,
        "gap": Near(0, 1e-9),
        "hasNoLarge": below,
        "bands": [mean * (1 - 2**-shape), mean * 2**-shape],
    }


def copulas(nu, rho):
    shape = [[1, rho], [rho, 1]]
    z, t = stats.norm.ppf(0.1), stats.t.ppf(0.1, nu)

    def given(w):
        return stats.multivariate_normal(cov=shape).cdf([t * w, t * w])

    def joint(level):
        return given(np.sqrt(stats.chi2.ppf(level, nu) / nu))

    return {
        "gaussian": stats.multivariate_normal(cov=shape).cdf([z, z]),
        "student": Near(integrate.quad(joint, 0, 1, epsabs=1e-6)[0], 1e-5),
        "means": [1.4, 0.25, 0],
    }
