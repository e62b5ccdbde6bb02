#!/usr/bin/env python3
"""Interpolation at points that differ from lane to lane, against Python's own bisection. Kernels
search and gather in different ways, by the knots' number and spacing and by where the table lies.

Usage: test_lookups.py [--reference]
"""

import math
import random
import sys
import unittest
from bisect import bisect_right

from splc import SplcTest, exit_without_device

ON_REFERENCE = "--reference" in sys.argv
# Each with the size of its rounding errors. With AVX-512 these widths gather in different ways.
SETTINGS = (
    [(["--device=reference"], 1e-12)]
    if ON_REFERENCE
    else [(["--lanes=1"], 1e-12), (["--lanes=4"], 1e-12), (["--lanes=32"], 1e-12)]
    + [(["--lanes=16", "--precision=f32"], 1e-4)]
)
COUNTS = 7, 20, 50, 100, 150
TIMES = [0.2, 0.375, 0.4, 0.7, 0.9]
STEPS = 8
PROGRAM = r"""
-- The largest error, when each step tries a random one of the probes.
worst probes error = fmap (\p -> p 1) $ iterate 0 $ \sofar t _ -> do
  u <- uniform
  return $ max sofar (abs (error t (floor (u * length probes))))

-- A knot's value is exact.
curve xs ys probes expected = worst probes $ \_ i ->
  abs (interpolate xs ys probes[i] - expected[i]) + 1e9 * abs (interpolate xs ys xs[i] - ys[i])

-- Each table has those four as its rows.
curves a b c d e = do
  let try table = curve table[0] table[1] table[2] table[3]
  errorA <- try a
  errorB <- try b
  errorC <- try c
  errorD <- try d
  errorE <- try e
  return [errorA, errorB, errorC, errorD, errorE]

-- One surface, written in ways that leave its tables in different places.
surfaces times xs m probes expected = do
  u <- uniform
  let one = indicator (u < 2)
      columns = transpose m
  worst probes $ \t i ->
    let x = probes[i]
        found = [ interpolate2 times xs m t x
                , interpolate2 xs times columns x t
                , interpolate xs (map (\column -> interpolate times column t) columns) x
                , interpolate2 times (xs * one) (m * one) t x
                , interpolate2 times (xs * indicator (t > 0)) m t x
                , mean (map (\k -> interpolate2 times xs (m + k) t x - k) (range 5)) ]
    in maximum (abs (found - expected[round (t * length expected) - 1][i]))
"""


def interpolated(xs, ys, x):
    i = bisect_right(xs, x) - 1
    if i < 0 or i == len(xs) - 1:
        return ys[max(i, 0)]
    return ys[i] + (x - xs[i]) / (xs[i + 1] - xs[i]) * (ys[i + 1] - ys[i])


def even(count):
    return [0.1 * i - 1.3 for i in range(count)]


def almost_even(count):
    return [x + 3e-4 * math.sin(i) for i, x in enumerate(even(count))]


def uneven(count):
    return [math.sinh(x / 4) for x in even(count)]


def probes_among(xs, draw):
    """As many as the knots: beyond both ends, just beside knots, and anywhere."""
    beside = [x + draw.uniform(-4e-4, 4e-4) for x in draw.sample(xs, len(xs) // 2 - 2)]
    anywhere = [draw.uniform(xs[0], xs[-1]) for _ in xs]
    return [-1e30, xs[0] - 0.01, xs[-1] + 0.01, 1e30, *beside, *anywhere][: len(xs)]


class Lookups(SplcTest):
    def check(self, settings, entry, *arguments):
        options, rounding = settings
        program = self.write("p.spl", PROGRAM)
        options = *options, f"--dt=1/{STEPS}", "--paths=256"
        for error in self.means("run", program, entry, *arguments, *options):
            self.assertLess(error, rounding)

    def test_curves(self):
        for settings in SETTINGS:
            for axis in even, almost_even, uneven:
                with self.subTest(axis=axis.__name__, settings=settings):
                    draw, tables = random.Random(1), []
                    for xs in map(axis, COUNTS):
                        ys, probes = [draw.random() for _ in xs], probes_among(xs, draw)
                        tables.append([xs, ys, probes, [interpolated(xs, ys, x) for x in probes]])
                    self.check(settings, "curves", *tables)

    def test_surfaces(self):
        for settings in SETTINGS[-2:]:
            for xs in even(40), uneven(40):
                with self.subTest(last=xs[-1], settings=settings):
                    draw = random.Random(1)
                    m, probes = [[draw.random() for _ in xs] for _ in TIMES], probes_among(xs, draw)
                    columns = [[interpolated(xs, row, x) for row in m] for x in probes]
                    expected = [
                        [interpolated(TIMES, column, (k + 1) / STEPS) for column in columns]
                        for k in range(STEPS)
                    ]
                    self.check(settings, "surfaces", TIMES, xs, m, probes, expected)


if __name__ == "__main__":
    if not ON_REFERENCE:
        exit_without_device()
    unittest.main(argv=sys.argv[:1])
