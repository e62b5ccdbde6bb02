"""Programs that the optimiser rewrites, against the same sums done in Python. It runs on the device
that SPL_DEVICE names. Adding `0 * z` makes a value random to the compiler, yet known here."""

import itertools
import math
import operator
import os
import unittest

from splc import SplcTest, exit_without_device

PROGRAM = r"""
-- The logarithm takes these values at the times 0, 1, 2 and so on.
through logs = iterate logs[0] $ \_ t _ -> fmap (\z -> logs[t] + 0 * z) normal
bounded x = max (-1e9) (min 1e9 x)

barriers scale levels logs = do
  x <- through logs
  let s = scale * exp x
      end = length logs - 1
      tests level = map (\c -> ever c end) [s < level, s <= level, level < s, level <= s]
  return (map tests levels, bounded [runningMin s end, runningMax s end, runningMax s 0])

ties r v = do
  s <- underlying 100 r v
  let orders a b = [a < b, a <= b, a > b, a >= b]
      forward = 100 * exp r
  return (orders (s 1) forward, orders forward (s 1), orders (s 0) 100, runningMax s 1 >= s 1)

lostOnTheWay kind = do
  x <- through [0, 1, sqrt (-1), 1]
  let s = 2 * exp x
  return $ if kind == 0 then runningMax s 3 else if kind == 1 then runningMin s 3
           else if kind == 2 then (if x 2 > 0 then sin (x 1) else cos (x 1))
           else indicator (ever (s > kind) 3)

-- Each output compares choices with sums that have none. `u + 0` keeps the two from sharing work.
choices flag = do
  u <- uniform
  let rare = u < 0.01
      a = sin u
      both = tanh u
      (p, q) = if rare then (a, if flag then cos a else both)
               else if flag then (both, if u < 0.99 then 2 else log (u - 0.99)) else (tan u, 3)
  w <- iterate u $ \x _ _ -> return (if flag then cos x else if rare then sin x else x + 1)
  let early = exp (cos u)
  v <- iterate u $ \x _ _ -> return (if rare then tan x else 2 * x)
  let late = if rare then early + v 2 else 0
      mix c yes no = indicator c * yes + indicator (not c) * no
      step x = mix flag (cos x) (mix rare (sin x) (x + 1))
      near = log (abs (u - 0.99))
  return $ map abs
    [ p - mix rare (sin (u + 0)) (mix flag (tanh (u + 0)) (tan (u + 0)))
    , q - mix rare (mix flag (cos (sin (u + 0))) (tanh (u + 0)))
                   (mix flag (mix (u < 0.99) 2 near) 3)
    , w 2 - step (step u)
    , late - indicator rare * (exp (cos (u + 0)) + tan (tan (u + 0)))
    ]

vectors n = do
  z <- normal
  let start = range n + 0 * z
      after f = fmap (\p -> p 3) (iterate start (\x t _ -> return (f x t)))
  own <- after (\x t -> 2 * x + t)
  left <- after (\x _ -> map (\i -> x[i] + x[max 0 (i - 1)]) (range n))
  turned <- after (\x _ -> x + 2 * reverse x)
  running <- after (\x _ -> scanl (+) 0 x)
  centred <- after (\x _ -> x - sum x)
  nested <- after (\x _ -> map (\a -> sum (max a x)) x)
  earlier <- after (\x _ -> map (\(a, _) -> a) (scanl (\(_, s) a -> (s, s + a)) (0, 0 * z) x))
  pair <- iterate (start, start) (\(x, y) _ _ -> return (x + y, x - y))
  lagging <- iterate (start, start) (\(x, _) _ _ -> return (x + 1, x))
  tallied <- iterate (start, 0) (\(x, total) _ _ -> return (x + 1, total + x[1] + dot x (x + 1)))
  swapped <- iterate ((start, 1 + 0 * z), (-start, 2 + 0 * z)) (\(x, y) _ _ -> return (y, x))
  return ( own, left, turned, running, centred, nested, earlier, pair 3, lagging 3
         , tallied 3, swapped 3 )
"""

INF = math.inf
LEVELS = [-INF, -5, -2, -1, 0, 1, 2, 5, 1e6, INF]


def spelled(numbers):
    return "[" + ", ".join(map(str, numbers)) + "]"


def thrice(step, state):
    for t in 1, 2, 3:
        state = step(state, t)
    return state


class Optimised(SplcTest):
    def words(self, *words, dt=1):
        return "run", self.write("p.spl", PROGRAM), *words, "--paths=2000", f"--dt={dt}"

    def assert_means(self, words, wanted):
        for place, (found, number) in enumerate(zip(self.means(*words), wanted, strict=True)):
            self.assertAlmostEqual(found, number, delta=1e-13 * max(1, abs(number)), msg=place)

    def test_barriers_and_extremes_at_any_scale_and_level(self):
        relations = operator.lt, operator.le, operator.gt, operator.ge
        paths = [0, 0.5, 1, 0.2], [0, -1, -0.1, -0.5], [0, 0, 0, 0], [0, 1, -INF, 0]
        for scale, logs in itertools.product([2, -2, 0, INF, -INF], paths):
            if math.isinf(scale) and -INF in logs:
                continue
            with self.subTest(scale=scale, logs=logs):
                values = [scale * math.exp(x) for x in logs]
                hits = [
                    any(holds(value, level) for value in values)
                    for level in LEVELS
                    for holds in relations
                ]
                extremes = [max(-1e9, min(1e9, x)) for x in (min(values), max(values), scale)]
                words = self.words("barriers", scale, spelled(LEVELS), spelled(logs))
                self.assert_means(words, hits + extremes)

    def test_without_volatility_a_stock_is_exactly_at_its_forward(self):
        for rate in 0, 0.03, 0.05, -0.01, 7:
            with self.subTest(rate):
                self.assert_means(self.words("ties", rate, 0), [0, 1, 0, 1] * 3 + [1])

    def test_a_nan_on_the_way_is_not_lost(self):
        for kind in 0, 1, 2, 100:
            self.refuse(1, "NaN", *self.words("lostOnTheWay", kind))
        self.assert_means(self.words("lostOnTheWay", 3), [1])

    def test_skipping_the_side_of_a_choice_changes_nothing(self):
        for flag in "True", "False":
            self.assert_means(self.words("choices", flag), [0] * 4)

    def test_a_step_sees_the_whole_old_vector(self):
        start = list(range(12))
        steps = [
            lambda x, t: [2 * a + t for a in x],
            lambda x, _: [a + b for a, b in zip(x, x[:1] + x[:-1], strict=True)],
            lambda x, _: [a + 2 * b for a, b in zip(x, reversed(x), strict=True)],
            lambda x, _: list(itertools.accumulate(x)),
            lambda x, _: [a - sum(x) for a in x],
            lambda x, _: [sum(max(a, b) for b in x) for a in x],
            lambda x, _: [0, *itertools.accumulate(x[:-1])],
        ]
        wanted = [number for step in steps for number in thrice(step, start)]
        wanted += [4 * a for a in start] + [0] * len(start)
        wanted += [a + shift for shift in (3, 2, 3) for a in start]
        wanted.append(sum(1 + k + sum((a + k) * (a + k + 1) for a in start) for k in range(3)))
        wanted += [-a for a in start] + [2] + start + [1]
        self.assert_means(self.words("vectors", len(start)), wanted)


if __name__ == "__main__":
    if os.environ.get("SPL_DEVICE") != "reference":
        exit_without_device()
    unittest.main()
