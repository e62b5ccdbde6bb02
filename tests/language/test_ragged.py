"""Vectors whose length differs from one element of a map to the next.

A map that gives functions is unrolled, which makes each length a constant. So each program here is
also run with such a map, and must give the same figures on the same grid.
"""

import csv
import math
import os
import unittest

from splc import SplcTest, exit_without_device

IN_A_LOOP = "each f v = map f v\n"
UNROLLED = "each f v = map (\\g -> g 0) (map (\\x -> let y = f x in \\_ -> y) v)\n"

PROGRAM = r"""
size i = mod (7 * i) 10
book f count = sum (each (\i -> f i / (1 + i)) (range count))
stock = underlying 100 3% 20%
orZero x = if x == x then x else 0

exact count =
  let v i = map (\k -> sin (i + k * k)) (range (size i))
      weighed w = foldl (\a x -> a / 2 + x) 1 w
      inside w k = if k < length w then w[k] else 7
  in map (\f -> book (\i -> f (v i)) count)
       [ sum, product, length, \w -> max (-2) (maximum w), \w -> weighed (scanl (+) 1 w),
         \w -> weighed (reverse w), \w -> weighed (sort w), \w -> inside w 3,
         \w -> weighed (append w [1, 2]), \w -> weighed (append w (w * w)),
         \w -> sum (map (\k -> weighed (slice 0 k w)) (range (length w))) ]

folds count a = do
  z <- draws 9 normal
  let v i = map (\k -> exp (a * z[k] / (1 + i))) (range (size i))
      both (lo, up) x = (min lo x, up || x > 1)
      low i = let (lo, up) = foldl both (5, False) (v i) in if up then lo else a
  return (book (\i -> product (v i)) count, book (\i -> dot (reverse (v i)) (sort (v i))) count,
          book low count, book (\i -> sum (scanl max a (slice 0 (size i) z))) count)

states count a = do
  z <- draws 6 normal
  let inVector i = sum (foldl (\s k -> s * a + k) z (range (size i)))
      ragged i = sum (foldl (\s x -> sin (s * a + x)) (range (size i)) z)
      rows i = sum (map sum (map (\x -> a * x * range (size i)) z))
  return (book inVector count, book ragged count, book rows count)

coupons count a = do
  s <- stock
  let leg i = sum (map (\t -> exp (-a * t) * s t) (schedule (size i) (1 + mod i 3)))
  return (book leg count, book (\i -> mean (map s (schedule (1 + size i) 2))) count)

remaining count a = do
  s <- stock
  let left t i = max 0 (ceiling (2 * (1 + mod i 3 - t)))
      leg t i = sum (map (\k -> exp (-a * k) * s t) (range (left t i)))
  return $ each (\t -> book (leg t) count) (schedule 7 3.5)

-- An empty vector reads at no time, but `twice` reads at the same times outside it too.
empties count a = do
  s <- stock
  let leg i = sum (map (\k -> a * k * s (i / 7)) (range (mod i 3)))
  return $ book leg count

twice count a = do
  s <- stock
  let leg i = sum (map (\k -> a * k * s (i / 7)) (range (mod i 3)))
  return $ book (\i -> let x = leg i in x + s (i / 7)) count

stepped count a = do
  let step v _ _ = do
        z <- normal
        return $ each (\i -> a * mean (slice 0 (i + 1) v) + z) (range count)
  p <- iterate (range count) step
  return $ sum (p 1)

fitted count a = do
  s <- stock
  other <- stock
  let leg i = sum (map (\t -> a * s t) (schedule (1 + size i) 2))
      coupon t k = 201 - s t - other t + a * k
      offer t = max 0 (book (\i -> sum (map (coupon t) (range (size i)))) count)
  return (max 0 (forecast [s 0.9] (book leg count - 600)), bermudan (schedule 5 1) offer (\_ -> []))

-- Many parameters and one output, which suits the reverse sweep.
curve count zeros = do
  s <- stock
  z <- draws 9 normal
  let leg i = sum (map (\t -> exp (-zeros[floor t] * t) * s t) (schedule (size i) (1 + mod i 3)))
      grown i = product (map (\k -> 1 + zeros[k] * z[k]) (range (size i)))
      ranked i = dot (range (size i)) (sort (slice 0 (size i) (z * zeros)))
  return $ book (\i -> leg i + grown i + ranked i) count

-- The rest cannot ignore padding.
fitInside count a = do
  s <- stock
  let expected t = forecast [s (t / 2)] (a * s t)
  return $ book (\i -> sum (map expected (schedule (mod i 3) 1))) count

knotted count a =
  let value z i = let knots = range (2 + size i) in interpolate knots (sin (a * knots)) (9 * z)
  in fmap (\z -> book (value z) count) uniform

stopped count a = do
  s <- stock
  u <- uniform
  let leg i = let dates = schedule (1 + size i) 0.9 in s (dates[floor (u * length dates)])
  return $ a * book leg count

tested count a = do
  w <- brownian
  let due t i = sum (map (\u -> indicator (t == u)) (schedule (1 + mod i 3) 0.7))
  return $ scanTimed w 0 (\total x t _ -> total + a * x * book (due t) count) 1

rows count = each (\i -> range (size i)) (range count)
unequal count = book (\i -> sum (range (size i) + range (size (i + 1)))) count
negative count = book (\i -> sum (range (4 - i))) count
outside count = book (\i -> (1 + range (1 + size i))[5]) count
ends a b = fmap (\z -> sum (each (\n -> sum (z + range n)) [a, 2, 3, 4, b])) normal
"""

LOOPS = "folds", "states", "coupons", "remaining", "twice", "stepped", "fitted"
ON_DEVICE = os.environ.get("SPL_DEVICE") != "reference"
SMALL = "--paths=512", "--training-paths=2048", "--dt=1/4"


def exact(count):
    def weighed(w):
        return sum(x / 2**k for k, x in enumerate(reversed([1, *w])))

    def figures(w):
        return [
            sum(w),
            math.prod(w),
            len(w),
            max([-2, *w]),
            weighed([1 + sum(w[: k + 1]) for k in range(len(w))]),
            weighed(w[::-1]),
            weighed(sorted(w)),
            w[3] if len(w) > 3 else 7,
            weighed([*w, 1, 2]),
            weighed(w + [x * x for x in w]),
            sum(weighed(w[:k]) for k in range(len(w))),
        ]

    rows = [figures([math.sin(i + k * k) for k in range(7 * i % 10)]) for i in range(count)]
    return [sum(x / (1 + i) for i, x in enumerate(column)) for column in zip(*rows, strict=True)]


def numbers(report):
    """The steps, and each output's mean and Greeks."""
    found = [report["steps"]]
    for output in report["outputs"]:
        found += [output["mean"], *(greek["mean"] for greek in output.get("greeks", []))]
    return found


class Ragged(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("loop.spl", IN_A_LOOP + PROGRAM)
        self.write("unrolled.spl", UNROLLED + PROGRAM)

    def assert_close(self, found, wanted):
        for a, b in zip(found, wanted, strict=True):
            self.assertAlmostEqual(a, b, delta=1e-9 * max(1, abs(b)))

    def compare(self, *words):
        found = self.report("run", "loop.spl", *words, *SMALL)
        wanted = self.report("run", "unrolled.spl", *words, *SMALL, "--device=reference")
        self.assert_close(numbers(found), numbers(wanted))


class Values(Ragged):
    def test_a_loop_gives_what_its_copies_give(self):
        for entry in ("folds", "coupons") if ON_DEVICE else LOOPS:
            with self.subTest(entry):
                self.compare(entry, 11, 0.4)

    def test_so_do_its_greeks_in_reverse(self):
        self.compare("curve", 11, "(1 + range 9) / 50", "--greeks=zeros")

    def test_so_do_its_greeks(self):
        for entry in ("remaining",) if ON_DEVICE else ("remaining", "coupons", "states"):
            with self.subTest(entry):
                self.compare(entry, 11, 0.4, "--greeks=a")


@unittest.skipIf(ON_DEVICE, "no kernel is involved")
class Lowering(Ragged):
    def test_each_function_of_vectors_ignores_the_padding(self):
        self.assert_close(self.means("run", "loop.spl", "exact", 23), exact(23))

    def test_what_cannot_ignore_the_padding_is_still_right(self):
        for entry in "fitInside", "knotted", "stopped", "tested":
            with self.subTest(entry):
                self.compare(entry, 7, 0.4)

    def test_an_empty_vector_puts_no_time_on_the_grid(self):
        self.compare("empties", 7, 0.4)

    def test_the_kernel_does_not_grow_with_the_count(self):
        for entry in LOOPS:
            with self.subTest(entry):
                few, many = (
                    self.succeed("emit", "loop.spl", entry, count, 0.4, "--lanes=1").stdout
                    for count in (20, 200)
                )
                self.assertLessEqual(many.count("\n"), few.count("\n") + 5)

    def test_mistakes_are_reported_with_their_own_lengths(self):
        for entry, message in [
            ("rows", "one has 0 and another 7"),
            ("unequal", "one has 0 and another 7"),
            ("negative", "this one is -1"),
            ("outside", "index"),
        ]:
            with self.subTest(entry):
                self.refuse(1, message, "run", "loop.spl", entry, 7)

    def test_rows_may_differ_in_their_lengths(self):
        books = [[1, 2, 3, 4, 9], [9, 2, 3, 4, 2], [1, 2, 3, 4, 30], [0, 2, 3, 4, 0]]
        self.write("book.csv", "a,b\n" + "".join(f"{book[0]},{book[4]}\n" for book in books))
        lines = self.succeed("run", "loop.spl", "ends", "--batch=book.csv", "--antithetic", *SMALL)
        means = [float(row["value"]) for row in csv.DictReader(lines.stdout.splitlines())]
        self.assert_close(means, [sum(n * (n - 1) / 2 for n in book) for book in books])

    def test_a_length_has_no_greek(self):
        self.refuse(2, "length", "run", "loop.spl", "ends", 1, 9, "--greeks=a")


if __name__ == "__main__":
    if ON_DEVICE:
        exit_without_device()
    unittest.main()
