#!/usr/bin/env python3
"""Writes the tables of test_sweeps.py, without running splc.

Usage: sweeps.py [ROWS FOLDER]    By default, the short tables that the suite reads.

It needs QuantLib, SciPy and mpmath. The stored tables come from QuantLib 1.44 and mpmath 1.4. Each
function here draws arguments for the entry of its name in sweeps.spl, and returns them with the
true value and the error that is allowed.
"""

import csv
import json
import math
import random
import sys
from pathlib import Path

import mpmath as mp
import QuantLib as ql
from scipy import stats

TESTS = Path(__file__).resolve().parents[1]
TODAY = ql.Date(15, 1, 2027)
EPOCH = ql.Date(1, 1, 1970).serialNumber()
CALENDARS = ql.TARGET(), ql.UnitedStates(ql.UnitedStates.NYSE), ql.UnitedKingdom()
ql.Settings.instance().evaluationDate = TODAY
mp.mp.dps = 60
draw = random.Random()


def spread(low, high):
    """Evenly in the logarithm, with few digits."""
    return float(f"{math.exp(draw.uniform(math.log(low), math.log(high))):.4g}")


def between(low, high):
    return round(draw.uniform(low, high), 3)


def shape():
    return draw.choice([spread(0.1, 50), spread(1e-3, 1e4), draw.randint(1, 6)])


def chance():
    return draw.choice([between(0.001, 0.999), spread(1e-250, 0.01), 1 - spread(1e-15, 0.01)])


def relative(arguments, value, share):
    return (arguments, value, share * abs(value)) if 1e-290 < abs(value) < 1e290 else None


def quantile(arguments, law, x):
    """Newton's method, from SciPy's value. The tail's chance is allowed an error of its own."""
    (cdf, density), p = law, arguments["p"]
    for _ in range(4):
        x -= (cdf(x) - p) / density(x)
    return arguments, x, 5e-12 * abs(x) + 1e-13 * min(p, 1 - p) / density(x)


def log_gamma():
    x = draw.choice([spread(1e-300, 1e300), spread(0.01, 100)])
    return {"x": x}, mp.loggamma(x), 4e-15 * max(1, abs(mp.loggamma(x)))


def poisson_density():
    mean = spread(1e-3, 1e12)
    n = max(0, round(mean + between(-30, 30) * math.sqrt(mean)))
    value = n * mp.log(mean) - mean - mp.loggamma(n + 1)
    return {"mean": mean, "n": n}, value, 2e-14 * max(1, abs(value))


def gamma_law(a):
    def density(x):
        return mp.exp((a - mp.mpf(1)) * mp.log(x) - x - mp.loggamma(a))

    return lambda x: mp.gammainc(a, 0, x, regularized=True), density


def beta_law(a, b):
    def cdf(x):
        if x > (a + 1) / (a + b + 2) + 1e-12:
            return 1 - beta_law(b, a)[0](1 - mp.mpf(x))
        return density(x) * x * (1 - mp.mpf(x)) / a * series(x)

    def series(x):
        return mp.hyp2f1(mp.mpf(a) + b, 1, mp.mpf(a) + 1, x, maxterms=10**7)

    def density(x):
        return x ** (mp.mpf(a) - 1) * (1 - mp.mpf(x)) ** (mp.mpf(b) - 1) / mp.beta(a, b)

    return cdf, density


def student_law(nu):
    def cdf(t):
        tail = beta_law(nu / 2, 0.5)[0](nu / (nu + mp.mpf(t) ** 2)) / 2
        return tail if t < 0 else 1 - tail

    def density(t):
        power = (1 + mp.mpf(t) ** 2 / nu) ** (-(mp.mpf(nu) + 1) / 2)
        return power / mp.sqrt(nu) / mp.beta(nu / 2, 0.5)

    return cdf, density


def gamma_cdf():
    a = shape()
    x = float(stats.gamma.ppf(chance(), a))
    return x > 1e-290 and relative({"a": a, "x": x}, gamma_law(a)[0](x), 2e-12)


def gamma_quantile():
    a, p = shape(), chance()
    x = stats.gamma.ppf(p, a)
    return x > 1e-290 and quantile({"a": a, "p": p}, gamma_law(a), x)


def beta_cdf():
    a, b = shape(), shape()
    x = float(stats.beta.ppf(chance(), a, b))
    return 1e-290 < x < 1 and relative({"a": a, "b": b, "x": x}, beta_law(a, b)[0](x), 5e-12)


def beta_quantile():
    a, b, p = shape(), shape(), chance()
    x = stats.beta.ppf(p, a, b)
    # SciPy's value only starts the search, and is sometimes too far out for that.
    if not (1e-290 < x < 1 - 1e-14 and abs(beta_law(a, b)[0](x) / p - 1) < 1e-3):
        return None
    return quantile({"a": a, "b": b, "p": p}, beta_law(a, b), x)


def student_cdf():
    nu, t = shape(), draw.choice([between(-6, 6) + 1e-4, -spread(1, 1e60), spread(1e-9, 100)])
    return relative({"nu": nu, "t": t}, student_law(nu)[0](t), 2e-12)


def student_quantile():
    nu, p = shape(), chance()
    t = stats.t.ppf(p, nu)
    if not (0 < abs(t) < 1e100 and abs(student_law(nu)[0](t) / p - 1) < 1e-3):
        return None
    return quantile({"nu": nu, "p": p}, student_law(nu), t)


def option():
    """Out to 36 standard deviations."""
    v, t, side = spread(1e-4, 4), spread(1e-3, 30), draw.choice([1, -1])
    deviations = draw.choice([0, between(-3, 3), side * between(0, 36), spread(1e-9, 1)])
    k = 100 * math.exp(min(100, max(-100, deviations * v * math.sqrt(t))))
    total = v * mp.sqrt(t)
    d = mp.log(100 / mp.mpf(k)) / total + total / 2
    price = side * (100 * mp.ncdf(side * d) - k * mp.ncdf(side * (d - total)))
    return {"side": side, "k": k, "t": t}, v, price, 100 * mp.npdf(d) * mp.sqrt(t)


def black():
    terms, v, price, _ = option()
    return v > 0.01 and relative(terms | {"v": v}, price, 1e-8)


def implied():
    terms, v, price, vega = option()
    # The price's own rounding moves the answer by this much.
    doubt = 4e-16 * price / vega
    is_telling = price > 1e-290 and doubt < 1e-6 * v
    return is_telling and (terms | {"price": float(price)}, v, doubt + 2e-12 * v)


def bachelier():
    f, k, v, t = between(-0.02, 0.05), between(-0.02, 0.05), spread(2e-3, 0.02), spread(0.1, 30)
    side = draw.choice([1, -1])
    total = v * mp.sqrt(t)
    d = side * (mp.mpf(f) - k) / total
    price = total * (d * mp.ncdf(d) + mp.npdf(d))
    return relative({"side": side, "f": f, "k": k, "v": v, "t": t}, price, 1e-9)


def hagan():
    f, beta = spread(0.005, 200), draw.choice([0, 1, between(0, 1)])
    k = f * draw.choice([1, 1 + spread(1e-4, 0.1), spread(0.1, 10)])
    terms = {"f": f, "k": k, "alpha": spread(0.05, 0.8) * f ** (1 - beta), "beta": beta}
    terms |= {"nu": draw.choice([0, spread(0.05, 2)]), "rho": between(-0.95, 0.95)}
    t = spread(0.02, 5)
    return relative(terms | {"t": t}, ql.sabrVolatility(k, f, t, *list(terms.values())[2:]), 1e-9)


def heston_terms(is_extreme):
    if is_extreme:
        model = spread(1e-4, 1), spread(1e-3, 20), spread(1e-3, 1), spread(1e-3, 5)
    else:
        model = spread(0.01, 0.2), spread(0.3, 5), spread(0.01, 0.2), spread(0.1, 1.5)
    rho = between(-0.99, 0.99) if is_extreme else between(-0.95, 0.3)
    return dict(zip(("v0", "kappa", "theta", "xi", "rho"), (*model, rho), strict=True))


def heston():
    model, side = heston_terms(draw.random() < 0.5), draw.choice([1, -1])
    days, k = round(spread(1, 11000)), draw.choice([100, spread(70, 140), spread(10, 1000)])
    curves = (ql.FlatForward(TODAY, rate, ql.Actual365Fixed()) for rate in (0.03, 0))
    process = ql.HestonProcess(
        *map(ql.YieldTermStructureHandle, curves),
        ql.QuoteHandle(ql.SimpleQuote(100)),
        *model.values(),
    )
    priced = ql.VanillaOption(ql.PlainVanillaPayoff(side, k), ql.EuropeanExercise(TODAY + days))
    prices = []
    # Two of its methods have to agree, since each fails somewhere.
    try:
        for engine in (
            ql.AnalyticHestonEngine(ql.HestonModel(process), 1e-12, 1_000_000),
            ql.AnalyticHestonEngine(ql.HestonModel(process), 192),
        ):
            priced.setPricingEngine(engine)
            prices.append(priced.NPV())
    except RuntimeError:
        return None
    terms = {"side": side, "k": k, **model, "t": days / 365}
    return abs(prices[0] - prices[1]) < 1e-9 and (terms, prices[0], 1e-8)


def heston_wing():
    """The textbook integral on a straight contour, with digits to spare for what cancels."""
    model, t, side = heston_terms(False), spread(0.05, 1), draw.choice([1, -1])
    v0, kappa, theta, xi, rho = map(mp.mpf, model.values())
    k = round(100 * math.exp(side * between(3, 8) * math.sqrt(model["v0"] * t)), 1)

    def integrand(u):
        w = mp.mpc(0.5, u)
        pull = kappa - rho * xi * w
        d = mp.sqrt(pull**2 - xi**2 * w * (w - 1))
        g, fade = (pull - d) / (pull + d), mp.exp(-d * t)
        level = kappa * theta * ((pull - d) * t - 2 * mp.log((1 - g * fade) / (1 - g)))
        power = (level + v0 * (pull - d) * (1 - fade) / (1 - g * fade)) / xi**2
        return mp.exp(power + w * (mp.log(100 / mp.mpf(k)) + mp.mpf(0.03) * t)) / (u * u + 0.25)

    with mp.workdps(32):
        cuts = [0, 0.5, 1, 2, 4, 8]
        while abs(integrand(cuts[-1])) > 1e-26 and len(cuts) < 400:
            cuts.append(cuts[-1] + min(cuts[-1], 24))
        if len(cuts) == 400:
            return None
        total = mp.quad(lambda u: integrand(u).real, cuts, method="gauss-legendre")
        paid = k * mp.exp(-mp.mpf(0.03) * t)
        price = (100 if side > 0 else paid) - paid * total / mp.pi
    return price > 1e-12 and relative({"side": side, "k": k, **model, "t": t}, price, 1e-8)


def g2_price():
    a, b = spread(0.01, 3), spread(0.01, 3)
    terms = {"a": a, "sigma": spread(2e-3, 0.02), "b": draw.choice([a, b, b])}
    terms |= {"eta": spread(2e-3, 0.02), "rho": max(-1, min(1, between(-1.2, 1.2)))}
    curve = ql.YieldTermStructureHandle(ql.FlatForward(TODAY, 0.03, ql.Actual365Fixed()))
    t, life, state = spread(0.01, 20), spread(0.01, 30), [between(-0.03, 0.03) for _ in "xy"]
    price = ql.G2(curve, *terms.values()).discountBond(t, t + life, state)
    return relative(
        terms | {"t": t, "maturity": t + life, "x": state[0], "y": state[1]}, price, 1e-9
    )


def some_date():
    date = ql.Date(1, 3, 2000) + draw.randrange(21000)
    return draw.choice([date, ql.Date.endOfMonth(date), ql.Date.endOfMonth(date) - 1])


def days(date):
    return date.serialNumber() - EPOCH


def day_count():
    start, end, basis = some_date(), some_date(), draw.randrange(3)
    counts = (
        ql.Actual360(),
        ql.Thirty360(ql.Thirty360.BondBasis),
        ql.ActualActual(ql.ActualActual.ISDA),
    )
    value = counts[basis].yearFraction(start, end)
    return {"basis": basis, "from": days(start), "to": days(end)}, value, 1e-13


def roll():
    date, kind, n = some_date(), draw.randrange(5), draw.randint(-30, 30)
    calendar = ql.JointCalendar(*CALENDARS)
    rules = ql.Following, ql.Preceding, ql.ModifiedFollowing
    results = [calendar.adjust(date, rule) for rule in rules]
    results += [calendar.advance(date, n, ql.Days), date + ql.Period(n, ql.Months)]
    return {"kind": kind, "n": n, "date": days(date)}, days(results[kind]), 0


def schedule_sum():
    start, n = some_date(), draw.choice([1, 3, 6, 12])
    end = draw.choice([start + draw.randint(1, 900), start + ql.Period(2, ql.Years)])
    rules = ql.NullCalendar(), ql.Unadjusted, ql.Unadjusted, ql.DateGeneration.Forward, False
    dates = list(ql.Schedule(start, end, ql.Period(n, ql.Months), *rules))[1:]
    return {"n": n, "from": days(start), "to": days(end)}, sum(map(days, dates)), 0


SWEEPS = [
    *(log_gamma, poisson_density, gamma_cdf, gamma_quantile, beta_cdf, beta_quantile, student_cdf),
    *(student_quantile, black, implied, bachelier, hagan, heston, heston_wing, g2_price),
    *(day_count, roll, schedule_sum),
]


def write_table(sweep, count, folder):
    draw.seed(f"{sweep.__name__} {count}")
    rows = []
    while len(rows) < (count // 10 if sweep is heston_wing else count):
        if case := sweep():
            rows.append(case[0] | {"expected": float(case[1]), "allowed": f"{float(case[2]):.2g}"})
    with (folder / f"{sweep.__name__.replace('_', '-')}.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_holidays():
    """The weekdays from 2000 to 2060 on which each calendar is closed."""
    first, last = ql.Date(1, 1, 2000), ql.Date(31, 12, 2060)
    closed = (list(map(days, calendar.holidayList(first, last, False))) for calendar in CALENDARS)
    lines = (json.dumps(dates, separators=",:") for dates in closed)
    (TESTS / "holidays.json").write_text("[" + ",\n".join(lines) + "]\n")


if __name__ == "__main__":
    count, folder = sys.argv[1:] or (50, TESTS / "sweeps")
    for sweep in SWEEPS:
        write_table(sweep, int(count), Path(folder))
    write_holidays()
