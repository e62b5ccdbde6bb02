"""The examples with early exercise or forecasts, by QuantLib's finite differences and formulas."""

import numpy as np
import QuantLib as ql
from market import DAYS, TODAY, date_at, discount_curve, flat, quote
from outputs import Near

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


def swap_exposure():
    """The discounted exposure on a reset date is a swaption on what is left of the swap."""
    exposures = np.array([european_swaption(year, 6, 0.035) for year in range(1, 6)])
    defaults = -np.diff(np.exp(-0.02 * np.arange(6)))
    return {
        "exposure": [Near(value, 0.002) for value in exposures],
        "cva": Near(0.6 * defaults @ exposures, 1e-4),
    }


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
