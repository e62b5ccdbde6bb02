"""What vectors cost in a kernel, read from its text."""

import re
import unittest

from splc import SplcTest

PROGRAM = r"""
reduced n = do
  stock <- underlying 100 3% 20%
  let dates = schedule n 1
      returns = map (\t -> log (stock t / stock (t - 1 / n))) dates
  return (mean (returns ^ 2), maximum (scanl (+) 0 returns), mean (map stock dates))

windows n = do
  z <- draws (n + 2) normal
  return $ maximum (map (\i -> sum (slice i (i + 3) z)) (range n))

backwards n = fmap (\w -> sum (map w (reverse (schedule n 1)))) brownian

basket n = do
  w <- correlatedBrownian (map (\i -> if range n == i then 1 else 0.3) (range n))
  return $ mean (map (\t -> minimum (exp (w t))) (schedule 12 1))

fixing n = do
  z <- draws n normal
  let sigma k = map (\i -> if i > k then 0.2 else 0) (range n)
  return $ sum (foldl (\l k -> l * exp (sigma k * z[k])) (range n) (range n))

stepped f = fmap (\p -> p 1) $ iterate 1 (\x t _ -> fmap (\z -> x + f t x * z) normal)
surface = stepped (interpolate2 (range 20) (range 50) (map (\i -> sin (i + range 50)) (range 20)))
freshRow = stepped (\t -> interpolate (range 50) (sin (t + range 50)))
timedFold = stepped (\t _ -> sum (sin (t + range 50)))

given dates = fmap (\w -> sum (map w dates)) brownian
"""


class Kernels(SplcTest):
    def kernel(self, *words):
        return self.succeed("emit", self.write("p.spl", PROGRAM), *words, "--lanes=1").stdout

    def tables(self, *words):
        """The declarations of a path's tables, apart from the small buffers of samples."""
        return re.findall(
            r"real (?!normals|uniforms_|pair)\w+\[\d+\];|= scratch \+ SPACED\(\d+\);",
            self.kernel(*words),
        )

    def test_text_does_not_grow_with_lengths(self):
        for entry, few, many in [
            ("reduced", 5, 100_000),
            ("windows", 5, 100_000),
            ("backwards", 5, 100_000),
            ("basket", 5, 100),
        ]:
            with self.subTest(entry):
                short, long = (len(self.kernel(entry, n).splitlines()) for n in (few, many))
                self.assertLessEqual(long, short + 5)

    def test_a_step_has_no_loop_for_a_lookup_or_for_what_depends_only_on_time(self):
        for entry in "surface", "freshRow", "timedFold":
            with self.subTest(entry):
                path = self.kernel(entry).split("One path of")[1]
                self.assertEqual(re.findall(r"for \(int ([a-z])_", path), ["k"])

    def test_a_vector_that_is_only_reduced_needs_no_table(self):
        self.assertEqual(self.tables("reduced", 500), [])
        self.assertEqual(self.tables("given", "schedule 500 1"), [])

    def test_dates_out_of_order_are_kept_so_that_one_pass_will_do(self):
        self.assertEqual(len(self.tables("backwards", 500)), 1)
        self.assertEqual(len(self.tables("given", "abs (sin (range 500))")), 1)

    def test_zeros_are_skipped(self):
        self.assertRegex(self.kernel("basket", 10), r"= ends_\d+\[")
        masked = re.search(r"if \(\(shared_is_greater.*?continue;", self.kernel("fixing", 20), re.S)
        self.assertNotIn("exp", masked[0])

    def test_a_long_table_is_not_private(self):
        self.assertEqual(self.tables("windows", 5000), ["= scratch + SPACED(0);"])


if __name__ == "__main__":
    unittest.main()
