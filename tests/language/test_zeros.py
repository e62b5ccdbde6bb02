"""Loops that skip work on zeros, against the same sums done in Python. It runs on the device that
SPL_DEVICE names. Adding `0 * z` makes a value random to the compiler, yet known here."""

import cmath
import math
import os
import unittest

from splc import SplcTest, exit_without_device

PROGRAM = r"""
evolve sigma rates =
  let drift = scanl (+) 0 (sigma * rates / (1 + rates))
  in rates * exp (sigma * (drift - 0.3))

-- In step n, rates up to n have fixed.
masked vols curve = do
  z <- normal
  let sigma n = map (\i -> if i > n then vols[i] else 0) (range (length curve))
  return (foldl (\l n -> evolve (sigma n) l) (curve + 0 * z) (range 5))

-- Here the zeros are data. Every other root is of 0, where its slope is infinite.
given vols curve = do
  z <- normal
  let damp l = l - sqrt (mod (range (length l)) 2 * l * l) / 4
  return (sum (foldl (\l n -> damp (evolve vols l)) (curve + 0 * z) (range 5)))

few a b curve = given (map (\i -> if mod i 3 == 0 then a else b) (range (length curve))) curve

mixed m = do
  z <- draws (length m) normal
  return (z, matVec m z)

weighed m = do
  z <- draws (length m) normal
  return (sum (matVec m z), z)

spoilt m = fmap (\z -> (matVec m (z + sqrt (range (length m) - 1)))[4]) (draws (length m) normal)
"""

COUNT = 17
CURVE = [0.2 + 0.03 * i if i % 4 else -0.3 for i in range(COUNT)]
VOLS = [0 if i in (0, 1, 7, 8, 16) else 0.1 + 0.01 * i for i in range(COUNT)]
MATRIX = [
    [0, 0, 0, 0, 0],
    [0, 2, 0, 0, 0],
    [3, 0, 0, 0, -1],
    [0, 0, 0, 5, 7],
    [0, 4, -6, 0, 0],
]


def evolve(sigma, rates):
    drift, moved = 0, []
    for vol, rate in zip(sigma, rates, strict=True):
        drift += vol * rate / (1 + rate)
        moved.append(rate * cmath.exp(vol * (drift - 0.3)))
    return moved


def given(vols, rates):
    for _ in range(5):
        rates = [x - i % 2 * cmath.sqrt(x * x) / 4 for i, x in enumerate(evolve(vols, rates))]
    return sum(rates)


def slope(function, numbers, places):
    """By a complex step, which loses no digits."""
    moved = [x + 1e-30j * (i in places) for i, x in enumerate(numbers)]
    return function(moved).imag / 1e-30


class Zeros(SplcTest):
    def words(self, *words):
        return "run", self.write("p.spl", PROGRAM), *words, "--paths=64"

    def greeks(self, *words):
        greeks = self.report(*self.words(*words))["outputs"][0]["greeks"]
        self.assertEqual({greek["method"] for greek in greeks}, {"adjoint"})
        return [greek["mean"] for greek in greeks]

    def assert_close(self, found, wanted):
        for place, (number, right) in enumerate(zip(found, wanted, strict=True)):
            self.assertTrue(math.isclose(number, right, rel_tol=1e-11), (place, number, right))

    def test_rates_that_have_fixed_stay_put(self):
        rates = CURVE
        for n in range(5):
            rates = evolve([vol * (i > n) for i, vol in enumerate(VOLS)], rates)
        self.assert_close(self.means(*self.words("masked", VOLS, CURVE)), [x.real for x in rates])

    def test_a_mask_does_not_hide_zero_over_zero(self):
        self.refuse(1, "NaN", *self.words("masked", VOLS, [-1, *CURVE[1:]]))

    def test_a_reverse_sweep_has_slopes_by_volatilities_that_are_zero(self):
        wanted = [slope(lambda v: given(v, CURVE), VOLS, [i]) for i in range(COUNT)]
        wanted += [slope(lambda c: given(VOLS, c), CURVE, [i]) for i in range(COUNT)]
        self.assertNotIn(0, wanted)
        self.assert_close(self.greeks("given", VOLS, CURVE, "--greeks=vols,curve"), wanted)

    def test_so_has_a_forward_sweep(self):
        vols = [0.3 if i % 3 else 0 for i in range(COUNT)]
        groups = [[i for i in range(COUNT) if vols[i] == vol] for vol in (0, 0.3)]
        wanted = [slope(lambda v: given(v, CURVE), vols, group) for group in groups]
        self.assert_close(self.greeks("few", 0, 0.3, CURVE, "--greeks=a,b"), wanted)

    def test_a_sparse_matrix_keeps_every_other_entry(self):
        for matrix in MATRIX, [[1 + a for a in row] for row in MATRIX]:
            means = self.means(*self.words("mixed", matrix))
            wanted = [sum(a * z for a, z in zip(row, means[:5], strict=True)) for row in matrix]
            self.assert_close(means[5:], wanted)

    def test_an_entry_that_is_zero_has_a_slope(self):
        words = self.words("weighed", MATRIX, "--greeks=m", "--device=reference")
        outputs = self.report(*words)["outputs"]
        found = [greek["mean"] for greek in outputs[0]["greeks"]]
        self.assert_close(found, [output["mean"] for output in outputs[1:]] * 5)

    def test_zero_times_nan_is_nan(self):
        self.refuse(1, "NaN", *self.words("spoilt", MATRIX, "--device=reference"))


if __name__ == "__main__":
    if os.environ.get("SPL_DEVICE") != "reference":
        exit_without_device()
    unittest.main()
