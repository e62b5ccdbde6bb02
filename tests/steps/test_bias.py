"""`--bias` measures the order of the error, so it is right for errors of any order."""

import math
import unittest

from splc import SplcTest, exit_without_device
from truths import normal_cdf

PROGRAM = """
highest = fmap (\\w -> runningMax w 1) brownian
touches level = fmap (\\w -> ever (w >= level) 1) brownian
euler = fmap (\\s -> s 1) $ iterate 100 $ \\s _ dt ->
  fmap (\\z -> s * (1 + 30% * dt + 20% * sqrt dt * z)) normal
trapezoid = fmap (\\u -> integral (\\t -> exp (u + 2 * t)) 1) uniform
monthly = fmap (\\w -> scanTimed w 0 (\\sum x t _ -> sum + x^2 * indicator (t == 1)) 1) $
  iterateOn (schedule 12 1) 0 (\\x _ _ -> fmap (\\z -> x + z) normal)
"""


class Bias(SplcTest):
    def check(self, truth, *words):
        """The truth is the limit for small steps. A tenth allows for terms of a higher order."""
        self.write("bias.spl", PROGRAM)
        for seed in range(3):
            report = self.report("run", "bias.spl", *words, "--bias", "--seed", seed)
            output = report["outputs"][0]
            actual, stated = output["mean"] - truth, output["bias"]
            noise = math.hypot(output["stderr"], stated["stderr"])
            self.assertLess(noise, abs(actual) / 8, words)
            self.assertAlmostEqual(stated["mean"], actual, delta=3 * noise + abs(actual) / 10)

    def test_a_maximum_has_the_order_one_half(self):
        for steps in 16, 64:
            self.check(math.sqrt(2 / math.pi), "highest", f"--dt=1/{steps}")

    def test_so_has_a_barrier(self):
        for level in 0.7, 1.5:
            self.check(2 * normal_cdf(-level), "touches", level, "--dt=1/32")

    def test_eulers_scheme_has_the_order_one(self):
        self.check(100 * math.exp(0.3), "euler", "--dt=1/8")

    def test_the_trapezoid_rule_has_the_order_two(self):
        self.check((math.e - 1) * (math.exp(2) - 1) / 2, "trapezoid", "--dt=1/4")

    def test_a_model_with_its_own_dates_has_none(self):
        self.write("bias.spl", PROGRAM)
        report = self.report("run", "bias.spl", "monthly", "--bias", "--paths=4096")
        self.assertEqual(report["outputs"][0]["bias"], {"mean": 0, "stderr": 0})


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
