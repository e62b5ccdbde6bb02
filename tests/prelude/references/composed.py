"""The contracts of tests/contracts, by closed forms and by induction backwards on a lattice."""

import numpy as np
import QuantLib as ql
from market import black_scholes
from outputs import Near
from scipy import signal, stats

SPOT, RATE, VOLATILITY = 100, 0.05, 0.2
CELL = 1 / 2000
BROWNIAN = np.arange(-16000, 16001) * CELL
MONTHS = range(13)
LATTICE_ERROR = 1e-4


def stock(month):
    return SPOT * np.exp((RATE - VOLATILITY**2 / 2) * month / 12 + VOLATILITY * BROWNIAN)


def above(level, month):
    """The share of each cell that lies above the level."""
    return np.clip(np.log(stock(month) / level) / (VOLATILITY * CELL) + 0.5, 0, 1)


def back(values, months=1):
    weights = stats.norm.pdf(BROWNIAN, scale=np.sqrt(months / 12))
    return np.exp(-RATE * months / 12) * signal.fftconvolve(values, weights / weights.sum(), "same")


def induce(rule, last=12):
    """The values in each month. `rule` takes the month and the value of going on."""
    values = {last: rule(last, 0 * BROWNIAN)}
    for month in reversed(range(last)):
        values[month] = rule(month, back(values[month + 1]))
    return values


def today(values, month=0, below=0.0):
    middle = (back(values, month) if month else values)[len(BROWNIAN) // 2]
    return Near(middle, LATTICE_ERROR, below)


def paid_at_end(payoff, knock_out=np.inf):
    return induce(lambda m, held: (1 - above(knock_out, m)) * (payoff if m == 12 else held))


def bermudan_put(months, allowed=lambda month: 1, alive=lambda month: 1):
    def rule(month, held):
        gain = np.maximum(100 - stock(month) - held, 0) if month in months else 0
        return alive(month) * (held + allowed(month) * gain)

    return induce(rule)


def options():
    call = black_scholes(SPOT, 100, RATE, VOLATILITY, 1)[0]
    knock_out = paid_at_end(np.maximum(stock(12) - 100, 0), 120)
    touch = induce(lambda m, held: above(120, m) + (1 - above(120, m)) * held)
    accrual = induce(lambda m, held: (1 - above(120, m)) * (above(95, m) + held))
    return {
        "call": call,
        "written": -call,
        "knockOut": today(knock_out[0]),
        "lateBarrier": today(knock_out[6], 6),
        "oneTouch": today(touch[0]),
        "digital": np.exp(-RATE) * stats.norm.cdf(RATE / VOLATILITY - VOLATILITY / 2),
        "accrual": today(accrual[0]),
        "forwardStart": black_scholes(SPOT, SPOT, RATE, VOLATILITY, 0.5)[0],
    }


def vasicek_bond():
    return Near(100 * ql.Vasicek(0.03, 0.5, 0.05, 0.02).discountBond(0, 5, 0.03), 1e-4)


def forecasts():
    calls, puts = (paid_at_end(np.maximum(side * (stock(12) - 100), 0)) for side in (1, -1))
    call = black_scholes(SPOT, 100, RATE, VOLATILITY, 1)[0]
    halfway = black_scholes(SPOT, 100 * np.exp(-RATE / 2), RATE, VOLATILITY, 0.5)
    return {
        "chosenNow": SPOT - 100 * np.exp(-RATE),
        "chosenHalfway": Near(halfway[0], below=0.005),
        "chosenInTime": Near(halfway[0], below=0.005),
        "chosenLast": call,
        "chooser": Near(call + halfway[1], below=0.005),
        "counterparty": Near(-call - halfway[1], 0.005),
        "callOnCall": today(np.maximum(calls[6] - 6, 0), 6, below=0.005),
        "putOnPut": today(np.maximum(6 - puts[6], 0), 6, below=0.005),
    }


def barriers():
    put = bermudan_put(MONTHS)
    forward = paid_at_end(stock(12) - 100, 140)

    def knock_in(month, held):
        return held + (month % 3 == 0) * above(105, month) * (put[month] - held)

    def choose(month, held):
        return np.maximum(forward[6], 0) if month == 6 else (1 - above(140, month)) * held

    values = {
        "put": put,
        "knockOut": bermudan_put(MONTHS, alive=lambda month: above(90, month)),
        "knockIn": induce(knock_in),
        "restricted": bermudan_put(MONTHS, allowed=lambda month: 1 - above(85, month)),
        "chosenBeforeBarrier": induce(choose, last=6),
    }
    return {name: today(found[0], below=0.005) for name, found in values.items()}


def nested():
    put = bermudan_put(MONTHS[::3])
    coupons = induce(lambda m, held: held + (m % 3 == 0) * (stock(m) - 100))
    # Struck at the money, the put is worth a fixed share of the stock, whose mean is known.
    half_year = induce(lambda m, held: np.maximum(held, (m % 3 == 0) * (100 - stock(m))), last=6)

    def right(*months):
        values = induce(lambda m, held: np.maximum(held, put[m] - 4) if m in months else held)
        return today(values[0], below=0.005)

    return {
        "optionOnBermudan": today(np.maximum(put[6] - 4, 0), 6, below=0.005),
        "bermudanOnBermudan": right(3, 6, 12),
        "offItsDates": right(4, 11),
        "onCoupons": today(np.maximum(coupons[6], 0), 6, below=0.005),
        "struckLater": today(half_year[0], below=0.005),
        "writtenAndHeld": 0,
    }
