#!/usr/bin/env python3
"""A kernel hands the host the values that the interpreter does."""

import unittest

from splc import SplcTest, exit_without_device

# Heston's model by Euler's scheme with full truncation, far from Feller's condition.
HESTON = r"""
step (x, v) _ dt = do
  a <- normal
  b <- normal
  let spread = sqrt (max 0 v * dt)
      fall = spread^2 / 2
  return (x - fall + spread * (0.436 * b - 0.9 * a), v + 0.02 * dt - fall + spread * a)
main = do
  state <- iterate (0, 0.04) step
  let stock = 100 * exp (first (state 1))
  return {call = max 0 (stock - 100), stock = stock}
"""


def numbers(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [number for item in value for number in numbers(item)]
    return [] if isinstance(value, str) else [value]


class Device(SplcTest):
    def test_every_figure_agrees_with_the_interpreter(self):
        words = ["run", self.write("heston.spl", HESTON), "--dt=1/4", "--paths=20002"]
        words += ["--antithetic", "--bias", "--quantiles=0.05,0.99"]
        wanted = self.report(*words, "--device=reference")["outputs"]
        self.assertGreater(wanted[0]["bias"]["mean"], 5 * wanted[0]["bias"]["stderr"])
        for option, delta in [("--lanes=1", 1e-7), ("--precision=f32", 5e-3)]:
            found = self.report(*words, option)["outputs"]
            for a, b in zip(numbers(found), numbers(wanted), strict=True):
                self.assertAlmostEqual(a, b, delta=delta)

    def test_every_lane_count_finds_the_same_tails(self):
        model = r"fmap (\u -> (u ^ (-1 / 2.2), -(u ^ (-1 / 1.9)))) uniform"
        for paths in [7, 1027, 20005]:
            words = ["eval", model, "--paths", paths]
            wanted = self.report(*words, "--device=reference")["outputs"]
            self.assertNotEqual(wanted[1]["widened_stderr"], wanted[1]["stderr"])
            for option in ["--lanes=1", "--lanes=4", "--lanes=16", "--precision=f32"]:
                found = self.report(*words, option)["outputs"]
                for a, b in zip(numbers(found), numbers(wanted), strict=True):
                    self.assertAlmostEqual(a, b, delta=1e-2 if "f32" in option else 1e-8)

    def test_single_precision_refuses_a_variance_that_underflows(self):
        model = r"\k -> fmap (\u -> {fixed = 1e-30, scaled = k * u}) uniform"
        words = ["eval", model, "--precision=f32"]
        for paths in [100, 10000]:
            self.refuse(1, "(?s)`scaled` .* underflows.*f64", *words, "1e-25", "--paths", paths)
        odd = r"fmap (\z -> 1e-25 * z) normal", "--precision=f32", "--antithetic"
        for paths in [2, 1024, 10000]:
            self.refuse(1, "underflows", "eval", *odd, "--paths", paths)
        _, scaled = self.report(*words, "1e-17")["outputs"]
        self.assertAlmostEqual(scaled["stddev"] / 1e-17, 12**-0.5, delta=1e-3)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
