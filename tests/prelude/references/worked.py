#!/usr/bin/env python3
"""Writes the expected values of examples/note and examples/reinsurance, without running splc.

It needs QuantLib, SciPy and pandas, and takes about a minute.
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import QuantLib as ql
from outputs import Near
from scipy import interpolate, linalg, stats

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
TODAY = ql.Date(15, 1, 2027)


def table(path):
    def number(cell):
        return float(cell[:-1]) / 100 if str(cell).endswith("%") else float(cell)

    return pd.read_csv(EXAMPLES / path, index_col=0).map(number)


def years(tenors):
    return np.array([int(tenor[:-1]) / {"M": 12, "Y": 1}[tenor[-1]] for tenor in tenors])


def smile(knots, variances):
    """A natural spline, with the wings that docs/quotes.md describes."""
    spline = interpolate.CubicSpline(knots, variances, bc_type="natural")

    def at(x):
        edge = np.clip(x, knots[0], knots[-1])
        value, rise = spline(edge), spline(edge, 1) * (x - edge)
        return value + np.where(rise < 0, rise / np.hypot(1, 2 * rise / value), rise)

    return at


def note_price(vols, nodes):
    terms, curve, quotes = (table(f"note/{name}.csv") for name in ("terms", "curve", "vols"))
    tenors, expiries = years(curve.index), np.append(0, years(quotes.index))

    def log_discount(t):
        return -np.interp(t, np.append(0, tenors), np.append(0, tenors * curve["Zero rate"]))

    def log_forward(t):
        return np.log(100) - log_discount(t) - 0.02 * t

    # In the logarithm of the stock over its forward, which has no drift but Ito's.
    y, h = np.linspace(-2.5, 1.5, nodes, retstep=True)
    knots = np.log(quotes.columns.astype(float))
    rows = [
        np.array([smile(knots, t * row**2)(y + log_forward(t) + step) for step in (-1e-4, 0, 1e-4)])
        for t, row in zip(expiries[1:], vols, strict=True)
    ]
    rows.insert(0, 0 * rows[0])

    def local_variance(t):
        t = min(t, expiries[-1])
        j = max(1, np.searchsorted(expiries, t))
        rise = (rows[j] - rows[j - 1]) / (expiries[j] - expiries[j - 1])
        low, w, high = rows[j - 1] + (t - expiries[j - 1]) * rise
        slope, bend = (high - low) / 2e-4, (high - 2 * w + low) / 1e-8
        g = (1 - y * slope / (2 * w)) ** 2 - slope**2 / 4 * (1 / w + 1 / 4) + bend / 2
        return np.maximum(rise[1], 1e-8) / np.maximum(g, 0.01)

    def roll_back(value, start, end):
        cuts = np.union1d(np.linspace(start, end, nodes // 10), np.clip(expiries, start, end))
        for n, (early, late) in enumerate(zip(cuts[-2::-1], cuts[:0:-1], strict=True)):
            a = local_variance((early + late) / 2) * (late - early) / (2 * h * h)
            a[[0, -1]] = 0
            up, down, implicit = a * (1 - h / 2), a * (1 + h / 2), 1 if n < 3 else 0.5
            change = up * np.roll(value, -1) + down * np.roll(value, 1) - 2 * a * value
            bands = -implicit * np.array([np.roll(up, 1), -2 * a, np.roll(down, -1)])
            bands[1] += 1
            value = linalg.solve_banded((1, 1), bands, value + (1 - implicit) * change)
        return value

    def share_above(level, t):
        return np.clip((y + log_forward(t) - np.log(100 * level)) / h + 0.5, 0, 1)

    calendar = ql.TARGET()
    days = [calendar.adjust(ql.DateParser.parseISO(d), ql.ModifiedFollowing) for d in terms.index]
    times = [0, *((day - TODAY) / 365 for day in days)]
    factors = [np.exp(log_discount((calendar.advance(d, 2, ql.Days) - TODAY) / 365)) for d in days]
    safe = share_above(0.65, times[-1])
    value = factors[-1] * (safe + (1 - safe) * np.exp(y + log_forward(times[-1])) / 100)
    for i, (trigger, coupon) in reversed(list(enumerate(terms.to_numpy()))):
        called = share_above(trigger, times[i + 1])
        value = called * factors[i] * (1 + coupon) + (1 - called) * value
        value = roll_back(value, times[i], times[i + 1])
    return 100 * np.interp(0, y, value)


def note(run):
    """Finite differences are allowed the tolerance that their run asks for."""
    vols = table("note/vols.csv").to_numpy()
    coarse, fine = note_price(vols, 1601), note_price(vols, 3201)
    asked = float(run.split("--tolerance ")[1].split()[0]) if "--tolerance" in run else 0
    yield f"value {Near(fine, abs(fine - coarse) + asked)}"
    for j in range(vols.shape[1] if asked else 0):
        bump = np.zeros_like(vols)
        bump[2, j] = 1e-4
        coarse, fine = (
            (note_price(vols + bump, nodes) - note_price(vols - bump, nodes)) / 2e-4
            for nodes in (801, 1601)
        )
        yield f"value/vols[2][{j}] {Near(fine, abs(fine - coarse) + asked)}"


def simulate_years(count, random):
    lines, corr = table("reinsurance/lines.csv"), table("reinsurance/correlations.csv")
    u = stats.t.cdf(stats.multivariate_t(shape=corr, df=4).rvs(count, random_state=random), 4)
    gross, excess, largest = np.zeros((3, count))
    for chances, (_, line) in zip(u.T, lines.iterrows(), strict=True):
        factor = stats.gamma.ppf(chances, line["Spread"] ** -2, scale=line["Spread"] ** 2)
        year = np.repeat(np.arange(count), random.poisson(line["Large claims"] * factor))
        size = line["Threshold"] * (1 + random.pareto(line["Shape"], len(year)))
        size = np.minimum(size, line["Policy limit"])
        gross += line["Attritional"] * factor + np.bincount(year, size, count) - line["Premium"]
        excess += np.bincount(year, np.maximum(0, size - line["Retention"]), count)
        np.maximum.at(largest, year, size)
    ceded = np.minimum(120, excess)
    return {"gross": gross, "ceded": ceded, "net": gross - ceded + 9, "largest": largest}


def programme(_):
    random, figures = np.random.default_rng(1), {}
    for _ in range(20):
        for name, values in simulate_years(1_000_000, random).items():
            figures.setdefault(name, []).append(values.mean())
            if name in ("gross", "net"):
                figures.setdefault(f"{name}@0.995", []).append(np.quantile(values, 0.995))
    for name, values in figures.items():
        noise = " stderr<0.5" if name == "net@0.995" else ""
        yield f"{name} {Near(np.mean(values), 4 * stats.sem(values))}{noise}"


def rewrite(path, lines_for):
    def expect(run):
        return run[0] + "".join(f"-- expect: {line}\n" for line in lines_for(run[0]))

    text = re.sub(r"(?m)^-- expect:.*\n", "", (EXAMPLES / path).read_text())
    (EXAMPLES / path).write_text(re.sub(r"(?m)^-- run:.*\n", expect, text))


if __name__ == "__main__":
    rewrite("note/note.spl", note)
    rewrite("reinsurance/programme.spl", programme)
