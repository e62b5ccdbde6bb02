"""Curves, surfaces, dates and Black's formula."""

import numpy as np
import QuantLib as ql
from scipy import integrate, interpolate

TODAY = ql.Date(14, 6, 2027)
DAYS = ql.Actual365Fixed()
ql.Settings.instance().evaluationDate = TODAY


def date_at(t):
    assert abs(t * 365 - round(t * 365)) < 1e-9
    return TODAY + round(t * 365)


def flat(rate):
    return ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, DAYS))


def quote(value):
    return ql.QuoteHandle(ql.SimpleQuote(value))


def discount_curve(times, factors):
    points = {0: 1} | dict(zip(times, factors, strict=True))
    curve = ql.DiscountCurve([date_at(t) for t in points], list(points.values()), DAYS)
    curve.enableExtrapolation()
    return ql.YieldTermStructureHandle(curve)


def black_scholes(s, k, r, v, t):
    return [
        ql.blackFormula(side, k, s * np.exp(r * t), v * np.sqrt(t), np.exp(-r * t))
        for side in (ql.Option.Call, ql.Option.Put)
    ]


def curves(n):
    xs = (1 + np.arange(n)) ** 1.5 / n
    at = np.clip([0, xs[0], 0.7, xs[-2], (xs[-2] + xs[-1]) / 2, xs[-1], 20], xs[0], xs[-1])
    spline = interpolate.CubicSpline(xs, np.sin(xs), bc_type="natural")
    return {"linear": np.interp(at, xs, np.sin(xs)), "spline": spline(at)}


def surface():
    table = interpolate.RegularGridInterpolator(([1, 2, 4], [10, 30]), [[1, 2], [3, 7], [4, -1.0]])
    places = [(1.5, 15), (3, 29), (2, 30), (0, 20), (3, 99), (9, 0)]
    return table(np.clip(places, (1, 10), (4, 30)))


def discounts(times, factors):
    curve = discount_curve(times, factors)
    return [curve.discount(float(t)) for t in (0, 0.4, 1, 3, 5, 12)]


def years():
    dates = ql.Date(29, 2, 2028), ql.Date(31, 12, 2028), ql.Date(30, 6, 2027)
    return [DAYS.yearFraction(ql.Date(31, 12, 2027), date) for date in dates]


def random_places():
    few, many = np.linspace(0, 1, 5) ** 2, np.linspace(0, 1, 41) ** 2
    spline = interpolate.CubicSpline(few, np.cos(2 * few), bc_type="natural")
    curve = discount_curve([1, 2], [0.9, 0.5])
    return {
        "few": np.trapz(np.cos(2 * few), few),
        "many": np.trapz(np.cos(2 * many), many),
        "spline": float(spline.integrate(0, 1)),
        "discount": integrate.quad(curve.discount, 0, 3, points=[1, 2])[0] / 3,
        "samples": [15 / 2, 15 / 2, np.mean(range(11, 21)) / 2],
    }
