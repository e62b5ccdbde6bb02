#!/usr/bin/env python3
"""What is reported where a few paths carry a mean, or none has shown its error."""

import csv
import math
import unittest

from splc import SplcTest

PARETO = r"\shape -> fmap (\u -> u ^ (-1 / shape)) uniform"
BOND = r"fmap (\lost -> if lost then 0 else 1e9) (bernoulli 1e-12)"


class Widening(SplcTest):
    def output(self, *words):
        (output,) = self.report("eval", *words)["outputs"]
        return output

    def rows(self, *words):
        done = self.succeed("eval", *words, "--format=csv")
        return list(csv.DictReader(done.stdout.splitlines()))

    def test_an_infinite_mean_has_no_bound_in_any_format(self):
        words = [PARETO, "0.6", "--paths=2e4", "--greeks=shape"]
        output = self.output(*words, "--quantiles=0.01,0.99")
        self.assertEqual((output["interval"][1], output["widened_stderr"]), (None, None))
        self.assertEqual(output["greeks"][0]["interval"], [None, None])
        lower, upper = output["quantiles"]
        self.assertNotIn(None, lower["tail_interval"] + upper["interval"])
        self.assertIsNone(upper["tail_interval"][1])
        (row,) = self.rows(*words)
        self.assertEqual((row["value_stderr"], row["value/shape_stderr"]), ("", ""))
        text = self.succeed("eval", *words).stdout
        self.assertRegex(text, r"standard error \?, 95% interval \[\S+, inf\].*\nwidened")

    def test_the_heavy_side_is_the_one_that_widens(self):
        output = self.output(r"fmap (\u -> -(u ^ (-1 / 0.6))) uniform", "--paths=2e4")
        self.assertIsNone(output["interval"][0])
        margin = output["interval"][1] - output["mean"]
        self.assertAlmostEqual(margin / output["stderr"], 1.96, places=3)

    def test_a_table_has_the_error_that_the_interval_implies(self):
        words = [PARETO, "--paths=2e4"]
        heavy, light = (self.output(*words, shape) for shape in [1.7, 9])
        self.assertEqual(light["widened_stderr"], light["stderr"])
        margin = heavy["interval"][1] - heavy["mean"]
        self.assertAlmostEqual(margin / heavy["widened_stderr"], 1.96, places=3)
        rows = self.rows(*words, "--batch", self.write("book.csv", "shape\n1.7\n9\n"))
        errors = [float(row["value_stderr"]) for row in rows]
        self.assertEqual(errors, [heavy["widened_stderr"], light["stderr"]])

    def test_a_tolerance_is_not_met_without_a_bound(self):
        done = self.succeed("eval", PARETO, "0.6", "--tolerance=1e100", "--paths=3e4")
        self.assertIn("tolerance not met", done.stdout)
        self.assertIn("no bound", done.stderr)

    def test_a_limit_ends_a_heavy_tail(self):
        capped = r"fmap (\u -> min 100 (u ^ (-1 / 0.6))) uniform"
        rare = r"fmap (\u -> if u < 4e-4 then 1e6 else u) uniform"
        for model, mean in [(capped, 2.5 * 100**0.4 - 1.5), (rare, 400.5)]:
            low, high = self.output(model, "--paths=1e5")["interval"]
            self.assertTrue(mean / 3 < low < high < 3 * mean)

    def test_a_real_that_never_moved_is_not_certain(self):
        for sampling in ["--rng=mwc64x", "--rng=sobol", "--antithetic"]:
            words = [BOND, "--paths=2000", sampling]
            output = self.output(*words, "--quantiles=0.01")
            self.assertEqual(output["interval"], [None, None])
            self.assertIsNone(output["quantiles"][0]["tail_interval"][0])
            self.assertEqual(self.rows(*words)[0]["value_stderr"], "")
            done = self.succeed("eval", *words)
            self.assertIn("1000000000 ± ?\nstandard error ?, 95% interval [-inf, inf]", done.stdout)
            self.assertIn("same on every path", done.stderr)

    def test_nor_is_its_greek(self):
        words = [r"\k -> fmap (\z -> max 0 (z - k)) normal", "9", "--greeks=k", "--paths=2000"]
        self.assertEqual(self.output(*words)["greeks"][0]["interval"], [None, None])

    def test_a_bool_that_never_moved_takes_the_rule_of_three(self):
        model = r"fmap (\u -> (u < 1e-12, u > 1e-12)) uniform"
        never, always = self.report("eval", model, "--paths=3000")["outputs"]
        self.assertEqual((never["interval"], always["interval"]), ([0, 0.001], [0.999, 1]))

    def test_what_ignores_chance_or_a_parameter_stays_exact(self):
        words = ["eval", r"\k -> fmap (\u -> (7, u + k)) uniform", "1", "--greeks=k", "--paths=1e3"]
        fixed, moved = self.report(*words)["outputs"]
        self.assertEqual((fixed["interval"], moved["greeks"][0]["interval"]), ([7, 7], [1, 1]))
        self.assertEqual(self.succeed(*words).stderr, "")

    def test_pairs_that_all_cancel_are_not_certain(self):
        words = [r"fmap (\u -> u < 0.500001) uniform", "--antithetic", "--paths=2000"]
        self.assertGreater(self.output(*words)["interval"][1], 0.500001)

    def test_a_few_events_take_the_score_interval(self):
        output = self.output(r"fmap (\u -> u < 5e-5) uniform", "--paths=1e5")
        events = round(output["mean"] * 1e5)
        self.assertIn(events, range(1, 15))
        wilson = events + 1.96**2 / 2 + 1.96 * math.sqrt(events + 1.96**2 / 4)
        self.assertAlmostEqual(output["interval"][1] * 1e5, wilson, delta=0.01)


if __name__ == "__main__":
    unittest.main()
