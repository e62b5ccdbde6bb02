"""The examples with early exercise or forecasts, by QuantLib's finite differences and formulas."""

import numpy as np
import QuantLib as ql
from market import DAYS, TODAY, date_at, discount_curve, flat, quote
from outputs import Near
from scipy import stats

TIMES, FACTORS = [1, 2, 5, 10], [0.97, 0.938, 0.84, 0.69]


def american_put():
    volatility = ql.BlackConstantVol(TODAY, ql.NullCalendar(), 0.2, DAYS)
    process = ql.BlackScholesProcess(
        quote(36), flat(0.06), ql.BlackVolTermStructureHandle(volatility)
    )

    def put(exercise):
        option = ql.VanillaOption(ql.PlainVanillaPayoff(ql.Option.Put, 40), exercise)
        option.setPricingEngine(ql.FdBlackScholesVanillaEngine(process, 2000, 2000))
        return option.NPV()

    every_fifth_day = [TODAY + days for days in range(5, 366, 5)]
    return {
        "american": Near(put(ql.BermudanExercise(every_fifth_day)), 1e-4, below=0.01),
        "european": Near(put(ql.EuropeanExercise(date_at(1))), 1e-4),
    }


def years(start, end):
    return ql.Schedule([date_at(year) for year in range(start, end + 1)])


def payer_swap(curve, start, end, strike):
    calendar = ql.NullCalendar()
    period = ql.Period(365, ql.Days)
    index = ql.IborIndex(
        "annual", period, 0, ql.EURCurrency(), calendar, ql.Unadjusted, False, DAYS, curve
    )
    dates = years(start, end)
    return ql.VanillaSwap(ql.Swap.Payer, 100, dates, strike, DAYS, dates, index, 0, DAYS)


def hull_white_model():
    curve = discount_curve(TIMES, FACTORS)
    return curve, ql.HullWhite(curve, 0.1, 0.01)


def european_swaption(start, end, strike):
    """Jamshidian's sum of options on zero-coupon bonds."""
    curve, model = hull_white_model()
    exercise = ql.EuropeanExercise(date_at(start))
    option = ql.Swaption(payer_swap(curve, start, end, strike), exercise)
    option.setPricingEngine(ql.JamshidianSwaptionEngine(model, curve))
    return option.NPV()


def bermudan_swaption():
    curve, model = hull_white_model()
    exercise = ql.BermudanExercise(list(years(1, 5)))
    option = ql.Swaption(payer_swap(curve, 1, 6, 0.04), exercise)
    option.setPricingEngine(ql.FdHullWhiteSwaptionEngine(model, 6000, 800))
    return {
        "bermudan": Near(option.NPV(), 5e-4, below=0.005),
        "european": Near(european_swaption(1, 6, 0.04), 1e-4, below=0.002),
    }


def swap_values(t, is_discounted, kappa=0.1, sigma=0.01):
    """The swap's value at t, on Sobol points of the rate's deviation at the last reset and at t.

    To discount is to draw those under the forward measure (Brigo and Mercurio, section 4.2).
    """
    curve, reset = discount_curve(TIMES, FACTORS), int(t)

    def span(speed, years):
        return (1 - np.exp(-speed * years)) / speed

    def area_variance(years):
        return (sigma / kappa) ** 2 * (years - 2 * span(kappa, years) + span(2 * kappa, years))

    def bond(now, end, x):
        convexity = (area_variance(end - now) - area_variance(end) + area_variance(now)) / 2
        ratio = curve.discount(float(end)) / curve.discount(float(now))
        return ratio * np.exp(convexity - span(kappa, end - now) * x)

    def forward_drift(s):
        return sigma**2 / kappa * (np.exp(-kappa * (t - s)) * span(2 * kappa, s) - span(kappa, s))

    z = stats.norm.ppf(stats.qmc.Sobol(2, seed=0).random_base2(22) + 2.0**-31).T
    then = sigma * np.sqrt(span(2 * kappa, reset)) * z[0]
    now = then * np.exp(-kappa * (t - reset)) + sigma * np.sqrt(span(2 * kappa, t - reset)) * z[1]
    if is_discounted:
        then, now = then + forward_drift(reset), now + forward_drift(t)
    floating = bond(t, reset + 1, now) / bond(reset, reset + 1, then) - bond(t, 6, now)
    fixed = 0.035 * sum(bond(t, end, now) for end in range(reset + 1, 7))
    return 100 * (floating - fixed) * (curve.discount(t) if is_discounted else 1)


def swap_exposure():
    middles = np.arange(6) + 0.5
    exposures = [np.maximum(swap_values(t, False), 0) for t in middles]
    discounted = [np.maximum(swap_values(t, True), 0).mean() for t in middles]
    assert abs(discounted[-1] - european_swaption(5, 6, 0.035)) < 1e-5
    defaults = -np.diff(np.exp(-0.02 * np.arange(7)))
    return {
        "exposure": [Near(exposure.mean(), 0.002) for exposure in exposures],
        "discounted": [Near(value, 0.002) for value in discounted],
        "cva": Near(0.6 * defaults @ discounted, 1e-4),
    } | {f"exposure[{i}]@0.95": Near(np.quantile(x, 0.95), 0.002) for i, x in enumerate(exposures)}


def callable_bond():
    """Minus its price is the issuer's, so that a fitted rule errs on the low side."""
    _, model = hull_white_model()
    calls = ql.CallabilitySchedule()
    for date in years(2, 4):
        price = ql.BondPrice(100, ql.BondPrice.Clean)
        calls.append(ql.Callability(price, ql.Callability.Call, date))
    bond = ql.CallableFixedRateBond(
        0, 100, years(0, 5), [0.04], DAYS, ql.Unadjusted, 100, TODAY, calls
    )
    bond.setPricingEngine(ql.TreeCallableFixedRateBondEngine(model, 2000))
    return Near(-bond.NPV(), 1e-3, below=0.005)
