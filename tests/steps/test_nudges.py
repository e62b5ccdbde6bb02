"""Nudging any date of a program by an ulp does not move its price.

In each program a date is written `@DATE`. Every one is moved up and down in turn, and then all at
random, both as a constant and as an argument. Many of them stand for the same day, so the nudges
part dates that were equal.
"""

import math
import random
import re
import unittest

from splc import SplcTest

PROGRAMS = {
    "dividends": """do
  stock <- iterate 100 $ \\s t dt -> do
    z <- normal
    let v = if t <= @0.5 then 20% else 30%
    return (s * exp (v * sqrt dt * z) - 2 * sum (indicator (t == [@0.25, @0.5, @1])))
  return (stock @0.5 + stock @1 + average stock @1)""",
    "windows": """do
  stock <- underlying 100 2% 20%
  let isWatched t = t >= @0.25 && t < @0.75
      hit = firstTime (isWatched && stock > 101) @1
      coupons = map (\\d -> if d <= hit then stock d else 0) [@0.25, @0.5, @0.625, @0.75, @1]
  return (sum coupons + indicator (hit == @0.5) + integral (\\t -> floor ((t - @0.25) * 4)) @1)""",
    "rates": """do
  let (times, factors) = ([@0.5, @1, @2], [0.99, 0.97, 0.92])
  path <- hullWhiteState times factors 0.1 1%
  let coupon (fix, pay) =
        second (path pay) / hullWhiteBond times factors 0.1 1% fix pay (first (path fix))
  return (sum (map coupon [(@0.5 - @0.5, @0.5), (@0.5, @1), (@1, @2), (@2, @2)]))""",
    "contract": """do
  stock <- underlying 100 2% 20%
  let coupons = each (on [@0.25, @0.5, @0.75, @1]) (pay (stock / 10))
      knocked = until (provided (stock < 99) (on [@0.5, @1])) coupons
      late = when (at @0.5) (and coupons (cond (time >= @0.5) one zero))
  return (price (constantRate 2%) [stock] (and knocked late))""",
    "bermudan": """do
  stock <- underlying 100 2% 30%
  let payoff t = if t < @0.5 then 0 else max 0 (105 - stock t)
      dates = [@0.25, @0.5, @1]
  return (bermudan dates payoff (\\t -> [stock t])
          + indicator (exerciseTime dates payoff (\\t -> [stock t]) <= @0.5))""",
    "monthly": """do
  p <- iterateOn [@0.25, @0.5, @0.5, @1] 0 (\\x t dt -> fmap (\\z -> x + t + sqrt dt * z) normal)
  return (p @0.25 + p @0.5 + runningMax p @1)""",
}
DATE = re.compile(r"@([\d.]*\d)")


class Nudges(SplcTest):
    def price(self, body, dates, as_arguments):
        names = [f"d{i}" for i in range(len(dates))]
        words = iter(names if as_arguments else map(repr, dates))
        text = DATE.sub(lambda _: next(words), body)
        head = " ".join(["import contracts\nmain", *(names if as_arguments else [])])
        self.write("nudged.spl", f"{head} = {text}\n")
        arguments = map(repr, dates) if as_arguments else []
        options = "--dt=1/8", "--paths=64", "--training-paths=512"
        return self.means("run", "nudged.spl", "main", *arguments, *options)[0]

    def test_no_price_moves(self):
        chance = random.Random(1)
        for name, body in PROGRAMS.items():
            dates = [float(text) for text in DATE.findall(body)]
            ends = -math.inf, math.inf
            moves = [{i: end} for i in range(len(dates)) for end in ends]
            moves += [{i: chance.choice(ends) for i in range(len(dates))} for _ in range(4)]
            for as_arguments in False, True:
                wanted = self.price(body, dates, as_arguments)
                for move in moves:
                    nudged = [math.nextafter(d, move.get(i, d)) for i, d in enumerate(dates)]
                    with self.subTest(name, move=move, as_arguments=as_arguments):
                        got = self.price(body, nudged, as_arguments)
                        self.assertAlmostEqual(got, wanted, delta=1e-9 * abs(wanted))


if __name__ == "__main__":
    unittest.main()
