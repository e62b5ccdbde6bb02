#!/usr/bin/env python3
"""Over seeds, intervals hold the truth even where a fit makes most of the error."""

import json
import math
import subprocess
import unittest
from statistics import NormalDist

from splc import HANG_SECONDS, SPLC, SplcTest

PROGRAM = r"""
compound k v t = do
  stock <- underlying 100 0 v
  let call = forecast [stock t] (max 0 (stock (2 * t) - 100))
  return {put = max 0 (k - call), call = call}
"""
NORMAL = NormalDist()
SEEDS = 40


def call_at(z, v, t):
    """Black and Scholes's value at half time, where the stock's normal score is z."""
    spread = v * math.sqrt(t)
    stock = 100 * math.exp(spread * z - spread**2 / 2)
    d = math.log(stock / 100) / spread + spread / 2
    return stock * NORMAL.cdf(d) - 100 * NORMAL.cdf(d - spread)


def put_on_call(k, v, t):
    scores = (step / 500 for step in range(-4000, 4000))
    return sum(NORMAL.pdf(z) * max(0, k - call_at(z, v, t)) for z in scores) / 500


def holds(interval, truth):
    low, high = interval
    return (low is None or low <= truth) and (high is None or truth <= high)


class FitError(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("compound.spl", PROGRAM)

    def reports(self, arguments, *options):
        lines = "".join(f":set seed {seed}\ncompound {arguments}\n" for seed in range(SEEDS))
        done = subprocess.run(
            [SPLC, "repl", "compound.spl", "--format=json", "--rng=sobol", *options],
            cwd=self.folder,
            input=lines,
            capture_output=True,
            encoding="utf-8",
            timeout=HANG_SECONDS,
            check=True,
        )
        return [json.loads(line)["outputs"] for line in done.stdout.splitlines()]

    def assert_covered(self, intervals, truth):
        self.assertGreaterEqual(sum(holds(each, truth) for each in intervals), 0.85 * SEEDS)

    def test_means_and_quantiles(self):
        for k, v, t in (6, 0.2, 0.5), (15, 0.3, 2):
            with self.subTest(v=v, t=t):
                options = "--paths=16384", "--training-paths=8192", "--quantiles=0.9"
                puts, calls = zip(*self.reports(f"{k} {v} {t}", *options), strict=True)
                self.assert_covered([put["interval"] for put in puts], put_on_call(k, v, t))
                self.assert_covered(
                    [call["quantiles"][0]["interval"] for call in calls],
                    call_at(NORMAL.inv_cdf(0.9), v, t),
                )
                for put in puts:
                    self.assertTrue(put["stderr"] / 2 < put["fit_stderr"] < put["stderr"])

    def test_a_tail_that_the_training_paths_miss(self):
        calls = [
            call for _, call in self.reports("10 1 15", "--paths=4096", "--training-paths=8192")
        ]
        self.assert_covered(
            [call["interval"] for call in calls], 200 * NORMAL.cdf(30**0.5 / 2) - 100
        )

    def test_greeks(self):
        options = "--paths=8192", "--training-paths=2048", "--greeks=v", "--bump=v=0.005"
        vegas = [put["greeks"][0] for put, _ in self.reports("6 0.2 0.5", *options)]
        truth = (put_on_call(6, 0.205, 0.5) - put_on_call(6, 0.195, 0.5)) / 0.01
        self.assert_covered([vega["interval"] for vega in vegas], truth)

    def test_a_tolerance_counts_the_fit(self):
        words = "run", "compound.spl", "compound", 6, 0.2, 0.5, "--paths=1e9", "--format=json"
        done = self.succeed(*words, "--training-paths=64", "--tolerance=0.05")
        self.assertRegex(done.stderr, "out of reach: the fit alone .*\nhint: .* training paths")
        self.assertIs(json.loads(done.stdout)["tolerance_met"], False)
        report = json.loads(self.succeed(*words, "--tolerance=0.05").stdout)
        self.assertIs(report["tolerance_met"], True)
        self.assertLessEqual(max(output["stderr"] for output in report["outputs"]), 0.05)


if __name__ == "__main__":
    unittest.main()
