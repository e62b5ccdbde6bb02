"""Contracts made at random, against lists of their payments on each path of a binomial tree."""

import math
import random
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, product
from statistics import fmean

from splc import SplcTest

RATE = 0.07
YEARS = 4
CUTS = [0, 0.5, 1, 2, 2.5, 3, 4]
STILL = [(0,) * (YEARS + 1)]
WALKS = [(0, *accumulate(steps)) for steps in product([-1, 1], repeat=YEARS)]
WALK = (
    f"iterateOn {list(range(1, YEARS + 1))} 0 "
    "(\\x _ _ -> fmap (\\u -> if u < 0.5 then x - 1 else x + 1) uniform)"
)
# A known value that seems to read the future, a fit that is shared by all the cuts, a state from a
# fold that differs between them, and a state that seems to read the future.
RARE_SEEDS = [56, 125, 458, 626]


@dataclass
class Contract:
    """`payments(path, s, barriers)` lists the times and amounts from acquiring it at s."""

    text: str
    payments: Callable


def worth(payments, now=0):
    return sum(amount * math.exp(-RATE * (t - now)) for t, amount in payments)


def scaled(factor, payments):
    return [(t, factor * amount) for t, amount in payments]


def expected(paths, path, t, function):
    known = int(t) + 1
    return fmean(function(other) for other in paths if other[:known] == path[:known])


def observable(rng):
    size, speed = rng.uniform(1, 3), rng.uniform(1, 9)
    return (
        f"({size} * sin (1 + {speed} * time + walk / 2))",
        lambda path, t: size * math.sin(1 + speed * t + path[int(t)] / 2),
    )


def event(rng):
    dates = [rng.randrange(-1, YEARS + 1) for _ in range(rng.choice([1, 1, 2, 3, 6]))]
    text, level = observable(rng)
    return (
        f"(provided ({text} > -0.7) (on {dates}))",
        lambda path, s: sorted(d for d in dates if d >= s and level(path, d) > -0.7),
    )


def spared(path, t, barriers):
    return all(hit > t for hits, since in barriers for hit in hits(path, since))


def contract(rng, paths, depth):
    amount_text, amount = observable(rng)

    def pay(path, t, barriers):
        return [(t, amount(path, t))] * spared(path, t, barriers)

    if not depth:
        date = rng.randrange(1, YEARS + 1)
        return Contract(
            f"(zeroCouponBond {date} {amount_text})",
            lambda path, s, barriers: pay(path, date, barriers) * (s <= date),
        )
    event_text, dates = event(rng)
    first, second = contract(rng, paths, depth - 1), contract(rng, paths, rng.randrange(depth))
    a, b = first.payments, second.payments

    def gain(x, y, path, s):
        return expected(paths, path, s, lambda other: worth(x(other)) - worth(y(other)))

    def either(path, s, barriers):
        is_a = gain(lambda p: a(p, s, barriers), lambda p: b(p, s, barriers), path, s) > 1e-9
        return (a if is_a else b)(path, s, barriers)

    @cache
    def right(path, s, barriers):
        if not dates(path, s):
            return []
        d = dates(path, s)[0]
        now, later = (lambda p: a(p, d, barriers)), (lambda p: right(p, d + 1, barriers))
        return (now if gain(now, later, path, d) > 1e-9 else later)(path)

    def offers(path, s, barriers):
        return [a(path, d, barriers) for d in dates(path, s)]

    forms = {
        "give {a}": lambda *now: scaled(-1, a(*now)),
        "and {a} {b}": lambda *now: a(*now) + b(*now),
        "and (pay {amount}) {a}": lambda *now: pay(*now) + a(*now),
        "or {a} {b}": either,
        "scale {amount} {a}": lambda *now: scaled(amount(*now[:2]), a(*now)),
        "cond ({amount} > 0) {a} {b}": lambda *now: (a if amount(*now[:2]) > 0 else b)(*now),
        "when {event} {a}": lambda *now: next(iter(offers(*now)), []),
        "each {event} {a}": lambda *now: [paid for offer in offers(*now) for paid in offer],
        "anytime {event} {a}": right,
        "until {event} {a}": lambda path, s, barriers: a(path, s, (*barriers, (dates, s))),
    }
    form = rng.choice(list(forms))
    text = form.format(a=first.text, b=second.text, amount=amount_text, event=event_text)
    return Contract(f"({text})", cache(forms[form]))


def truths(c, paths, path):
    def acquired(t):
        return expected(paths, path, t, lambda p: worth(c.payments(p, t, ()), t))

    def held(t):
        return expected(
            paths, path, t, lambda p: worth([x for x in c.payments(p, 0, ()) if x[0] > t], t)
        )

    return [worth(c.payments(path, 0, ())), *map(acquired, CUTS), *map(held, CUTS)]


def tilt(path):
    return math.exp(sum(x * t for t, x in enumerate(path)) / 20)


class Trees(SplcTest):
    def check(self, seed, paths, main, tolerance, *options):
        """A value that is right only on average would not survive the tilt of the paths."""
        c = contract(random.Random(seed), paths, 2 + seed % 3)
        program = f"""import contracts
values walk =
  let c = {c.text}
      model = constantRate {RATE}
      tilt = exp (sum (map (\\t -> t * walk t) (range {YEARS + 1})) / 20)
  in (tilt * price model [] c, tilt * map (valueAt model [] c) {CUTS},
      tilt * map (remainingValue model [] c) {CUTS})
main = {main}
"""
        found = self.means("run", self.write("contract.spl", program), *options)
        columns = zip(*(truths(c, paths, path) for path in paths), strict=True)
        for i, (mean, column) in enumerate(zip(found, columns, strict=True)):
            truth = fmean(tilt(path) * x for path, x in zip(paths, column, strict=True))
            self.assertAlmostEqual(mean, truth, delta=tolerance, msg=f"output {i} of {c.text}")

    def test_with_nothing_random(self):
        for seed in range(60):
            with self.subTest(seed):
                self.check(seed, STILL, "values (\\_ -> 0)", 1e-9)

    def test_on_a_random_walk(self):
        """Sobol points visit each of the 16 paths equally often, which leaves the fits' error."""
        options = "--rng=sobol", "--paths=1024", "--training-paths=2048", "--dt=inf"
        for seed in [*range(15), *RARE_SEEDS]:
            with self.subTest(seed):
                self.check(seed, WALKS, f"fmap values ({WALK})", 0.01, *options)


if __name__ == "__main__":
    unittest.main()
