#!/usr/bin/env python3
"""The options that choose statistics, in the interpreter."""

import csv
import json
import math
import statistics
import subprocess
import unittest

from splc import SPLC, SplcTest, splc

NORMAL = statistics.NormalDist()
ODD_AND_EVEN = r"fmap (\z -> {odd = z, even = z * z}) normal"
COINS = r"fmap (\z -> (abs z < 0.3, abs z < 0.7, abs z < 1.2, sin (50 * z * z) < 0)) normal"
# Euler's scheme multiplies the mean by 1 + 0.3 dt in each step.
EULER = r"""fmap (\x -> x 1)
  (iterate 1 (\x _ dt -> fmap (\z -> x * (1 + 0.3 * dt + 0.2 * sqrt dt * z)) normal))"""
# A step has 100 n draws, each an operation of its own.
UNFOLDING = r"""
total n d = foldl (\rest _ -> do { x <- rest; y <- d; return (x + y) }) (return 0) (range n)
main n = fmap (\w -> w 1) (iterate 0 (\x _ _ -> fmap (\z -> x + z) (total n (total 100 normal))))
"""


class Errors(SplcTest):
    def test_pairs_give_the_error(self):
        report = self.report("eval", ODD_AND_EVEN, "--antithetic", "--paths=19999")
        odd, even = report["outputs"]
        self.assertEqual((report["paths"], report["antithetic"]), (20000, True))
        self.assertEqual((odd["mean"], odd["stderr"]), (0, 0))
        self.assertAlmostEqual(odd["stddev"], 1, delta=0.05)
        self.assertAlmostEqual(even["stderr"] / even["stddev"], 1 / math.sqrt(10000), delta=1e-5)

    def assert_factor(self, factor, *words):
        """So few paths bound only a Bool, and skewness may widen one side of that."""
        outputs = self.report("eval", COINS, *words)["outputs"]
        output = max(outputs, key=lambda each: each["stderr"])
        margin = min(abs(bound - output["mean"]) for bound in output["interval"])
        self.assertAlmostEqual(margin / output["stderr"], factor, places=3)

    def test_replicates_take_students_t(self):
        for paths, factor in [(2, 12.706), (10, 2.262), (32, 2.040), (4099, 2.040)]:
            self.assert_factor(factor, "--rng=sobol", "--paths", paths)

    def test_a_few_paths_or_pairs_take_students_t(self):
        self.assert_factor(4.303, "--paths=3")
        self.assert_factor(4.303, "--paths=6", "--antithetic")

    def test_one_unit_has_no_error(self):
        for words in [("--rng=sobol", "--paths=1"), ("--antithetic", "--paths=2")]:
            (output,) = self.report("eval", "normal", *words)["outputs"]
            self.assertEqual((output["stderr"], output["interval"]), (None, [None, None]))
            self.assertIn("too few to estimate", self.succeed("eval", "normal", *words).stdout)

    def test_replicates_that_agree_by_chance_have_an_error(self):
        words = [r"fmap (\u -> u < 0.500001) uniform", "--rng=sobol", "--paths=1024"]
        (output,) = self.report("eval", *words)["outputs"]
        self.assertGreater(output["interval"][1], 0.500001)

    def test_a_variance_that_underflows_is_pointed_out(self):
        words = ["eval", r"\k -> fmap (\u -> {fixed = k, scaled = k * u}) uniform", "--paths=99"]
        self.assertRegex(self.succeed(*words, "1e-170").stderr, "`scaled` .* underflows")
        self.assertEqual(self.succeed(*words, "1e-150").stderr, "")
        odd = r"fmap (\z -> 1e-170 * z) normal", "--antithetic", "--paths=100"
        self.assertRegex(self.succeed("eval", *odd).stderr, "underflows")

    def test_bad_values_are_refused(self):
        bad = {
            "tolerance": ["0", "-1", "inf"],
            "quantiles": ["0", "1", "99", "0.5,", "0.5,,0.6"],
            "antithetic": ["2"],
            "bias": ["maybe"],
        }
        for name, values in bad.items():
            for value in values:
                self.refuse(2, f"{name} must be", "eval", "normal", f"--{name}={value}")
        many = ",".join(str(i / 200) for i in range(1, 130))
        self.refuse(2, "at most 128", "eval", "normal", "--quantiles", many)
        self.refuse(2, "sobol can give at most", "eval", "normal", "--rng=sobol", "--paths=1e12")


class Tolerance(SplcTest):
    def test_it_stops_soon_with_the_digits_of_those_paths(self):
        for rng in ["mwc64x", "mrg32k3a"]:
            words = ["eval", ODD_AND_EVEN, "--rng", rng]
            report = self.report(*words, "--tolerance=0.005", "--paths=1e18")
            self.assertTrue(report["tolerance_met"])
            self.assertLessEqual(report["outputs"][1]["stderr"], 0.005)
            self.assertLess(report["paths"], 1.2 * 2 / 0.005**2)
            fixed = self.report(*words, "--paths", report["paths"])
            self.assertEqual(report["outputs"], fixed["outputs"])

    def test_sobol_stops_at_a_power_of_two(self):
        report = self.report("eval", "normal", "--rng=sobol", "--tolerance=3e-5", "--paths=1e18")
        self.assertTrue(report["tolerance_met"])
        self.assertIn(report["paths"], [2**power for power in range(15, 22)])

    def test_the_cap_is_reported(self):
        done = self.succeed("eval", ODD_AND_EVEN, "--tolerance=1e-4", "--paths=20001")
        self.assertRegex(done.stderr, "cap of 20,001 paths .* `even` has a standard error")
        self.assertIn("tolerance not met", done.stdout)

    def test_a_rare_event_is_waited_for(self):
        for usual in [0, 1]:
            rare = rf"fmap (\u -> if u < 1e-12 then 1e12 else {usual}) uniform"
            done = self.succeed("eval", rare, "--tolerance=0.1", "--paths=1e5")
            self.assertRegex(done.stderr, "cap of 100,000 paths .* rare event")

    def test_a_bool_or_a_constant_is_not_waited_for(self):
        outputs = r"fmap (\u -> (u < 1e-12, 7, [1, 2])) uniform"
        report = self.report("eval", outputs, "--tolerance=1e-4")
        self.assertTrue(report["tolerance_met"])
        self.assertTrue(3e4 <= report["paths"] < 3.5e4)


class Quantiles(SplcTest):
    def test_the_normal_distribution(self):
        report = self.report("eval", "normal", "--quantiles", "1%,0.5,0.999", "--paths=2e5")
        quantiles = report["outputs"][0]["quantiles"]
        self.assertEqual([each["p"] for each in quantiles], [0.01, 0.5, 0.999])
        for each in quantiles:
            p, z = each["p"], NORMAL.inv_cdf(each["p"])
            error = math.sqrt(p * (1 - p) / 2e5) / NORMAL.pdf(z)
            self.assertAlmostEqual(each["value"], z, delta=4.5 * error)
            low, high = each["interval"]
            self.assertAlmostEqual((high - low) / (3.92 * error), 1, delta=0.6)
            tail = NORMAL.pdf(z) / (1 - p if p >= 0.5 else -p)
            low, high = each["tail_interval"]
            self.assertAlmostEqual(each["tail_mean"], tail, delta=4.5 * (high - low) / 3.92)

    def test_an_atom_is_shared_out(self):
        words = [r"fmap (\u -> if u < 0.05 then 100 else 0) uniform", "--paths=1e4"]
        (output,) = self.report("eval", *words, "--quantiles=0.9")["outputs"]
        (quantile,) = output["quantiles"]
        self.assertEqual((quantile["value"], quantile["interval"]), (0, [0, 0]))
        self.assertAlmostEqual(quantile["tail_mean"], output["mean"] / 0.1)

    def test_too_few_paths_leave_the_bound_open(self):
        (output,) = self.report("eval", "normal", "--paths=100", "--quantiles=0.999")["outputs"]
        self.assertIsNone(output["quantiles"][0]["interval"][1])
        self.assertIsNone(output["quantiles"][0]["tail_interval"][1])

    def test_a_failing_path_is_still_explained(self):
        self.refuse(1, "log .* is NaN", "eval", "fmap log normal", "--quantiles=0.5", "--paths=1e4")


class Bias(SplcTest):
    def test_euler_shows_its_bias_and_keeps_its_price(self):
        for sampling in ["--rng=mwc64x", "--rng=mrg32k3a", "--rng=sobol", "--antithetic"]:
            words = ["eval", EULER, "--dt=1/4", "--paths=8192", sampling]
            (output,) = self.report(*words, "--bias")["outputs"]
            bias = output.pop("bias")
            self.assertEqual([output], self.report(*words)["outputs"])
            wanted = (1 + 0.3 / 4) ** 4 - math.exp(0.3)
            self.assertAlmostEqual(bias["mean"], wanted, delta=4.5 * bias["stderr"])
            self.assertLess(bias["stderr"], abs(wanted) / 10)

    def test_an_exact_scheme_shows_none(self):
        exact = r"fmap (\s -> max 0 (s 1 - 100)) (underlying 100 5% 20%)"
        (output,) = self.report("eval", exact, "--dt=1/4", "--paths=4096", "--bias")["outputs"]
        self.assertEqual(output["bias"], {"mean": 0, "stderr": 0})

    def test_a_limit_at_half_the_step_fails_only_its_row(self):
        self.write("book.csv", "n\n1\n230\n2\n")
        words = ["run", self.write("model.spl", UNFOLDING), "--dt=1", "--paths=2", "--bias"]
        done = splc(*words, "--batch=book.csv", cwd=self.folder)
        first, large, last = csv.DictReader(done.stdout.splitlines())
        self.assertEqual((done.returncode, first["error"], large["value"]), (1, "", ""))
        self.assertIn("limit", large["error"])
        (alone,) = self.report(*words, 2)["outputs"]
        self.assertEqual(float(last["value_bias"]), alone["bias"]["mean"])


class Everywhere(SplcTest):
    OPTIONS = ("--antithetic", "--bias", "--quantiles=0.9", "--tolerance=0.01", "--dt=0.5")

    def test_a_row_has_the_columns_and_digits_of_a_run(self):
        self.write("model.spl", r"main k = fmap (\w -> k * average (w * w) 1) brownian")
        self.write("book.csv", "k\n4\n1\n")
        run = ["run", "model.spl", *self.OPTIONS]
        rows = list(csv.DictReader(self.succeed(*run, "--batch=book.csv").stdout.splitlines()))
        self.assertEqual(len(rows), 2)
        for row in rows:
            k = row.pop("k")
            (alone,) = csv.DictReader(self.succeed(*run, k, "--format=csv").stdout.splitlines())
            self.assertEqual(row, alone | {"error": ""})
            (output,) = self.report(*run, k)["outputs"]
            (quantile,) = output["quantiles"]
            self.assertEqual(float(row["value_bias_stderr"]), output["bias"]["stderr"])
            self.assertEqual(float(row["value_q0.9"]), quantile["value"])
            self.assertEqual(float(row["value_q0.9_tail_high"]), quantile["tail_interval"][1])

    def test_the_prompt_sets_and_clears_them(self):
        on = ":set antithetic on\n:set bias on\n:set quantiles 0.9\n:set tolerance 0.01\n"
        off = "".join(f":set {name} off\n" for name in on.split()[1::3])
        script = f"{on}:set quantiles 0.5,2\n:set quantiles\nnormal\n{off}normal\n"
        command = [SPLC, "--format=json", "--paths=2e4", "--dt=0.5"]
        done = subprocess.run(command, input=script, capture_output=True, text=True)
        shown, first, second = done.stdout.splitlines()
        self.assertEqual(shown.split(), ["quantiles", "0.9"])
        for line, options in [(first, self.OPTIONS), (second, [])]:
            alone = self.report("eval", "normal", "--paths=2e4", *options)
            self.assertEqual(json.loads(line)["outputs"], alone["outputs"])


if __name__ == "__main__":
    unittest.main()
