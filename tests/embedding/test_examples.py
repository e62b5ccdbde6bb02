#!/usr/bin/env python3
"""The programs in examples/embed give the prices that other methods do."""

import json
import math
import os
import re
import subprocess
import unittest
from pathlib import Path
from statistics import NormalDist

from hosting import ASIAN_PRICE, STANDARD_ERRORS, assert_estimate, output_of
from splc import ROOT, SPLC, exit_without_device

PROGRAMS = Path(os.environ["EXAMPLE_PROGRAMS"])
LIBRARY = Path(os.environ["SHARED_LIBRARY"])
DISCOUNT = math.exp(-0.03)


def call_moments(strike, volatility):
    """Black and Scholes's price for one year on a stock at 100, and the payoff's deviation."""
    owed, cdf = strike * DISCOUNT, NormalDist().cdf
    d1 = math.log(100 / owed) / volatility + volatility / 2
    price = 100 * cdf(d1) - owed * cdf(d1 - volatility)
    square = 100**2 * math.exp(volatility**2) * cdf(d1 + volatility)
    square += owed**2 * cdf(d1 - volatility) - 2 * 100 * owed * cdf(d1)
    return price, math.sqrt(square - price**2)


class Examples(unittest.TestCase):
    def test_price(self):
        assert_estimate(output_of(PROGRAMS / "price"), ASIAN_PRICE)

    def test_price_reports_a_failure(self):
        environment = os.environ | {"SPL_DEVICE": "abacus"}
        done = subprocess.run(PROGRAMS / "price", env=environment, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("no device matches `abacus`", done.stderr)

    def test_calibration_finds_the_implied_volatility_with_one_build(self):
        output = output_of(PROGRAMS / "calibrate")
        runs = re.findall(r"volatility (\S+) gives (\S+)", output)
        self.assertGreater(len(runs), 10)
        self.assertTrue(output.endswith("kernels built: 1\n"), output)
        price, deviation = call_moments(105, float(runs[-1][0]))
        self.assertAlmostEqual(price, 9.12, delta=STANDARD_ERRORS * deviation / math.sqrt(200_000))

    def test_options_are_read_back_or_have_their_defaults(self):
        lines = output_of(PROGRAMS / "figures").splitlines()
        self.assertLessEqual({"paths: 20000", "quantiles: 0.99", "rng: mwc64x"}, set(lines))

    def test_the_figures_are_those_of_splc_and_of_the_manual(self):
        lines = [line for line in output_of(PROGRAMS / "figures").splitlines() if " = " in line]
        call = r"fmap (\s -> max 0 (s (1 / 12) - 100)) (heston 100 0 0.04 1.5 0.04 0.5 (-0.7))"
        options = ["--device=reference", "--paths=2e4", "--quantiles=99%", "--format=json"]
        (output,) = json.loads(output_of(SPLC, "eval", call, *options))["outputs"]
        self.assertIn(f"/mean = {output['mean']:.5f}", lines)
        self.assertIn(f"own_step_bias/mean = {output['own_step_bias']['mean']:.5f}", lines)
        self.assertIn(f"quantiles/value = {output['quantiles'][0]['value']:.5f}", lines)
        self.assertIn("\n".join(lines), (ROOT / "docs/embedding.md").read_text(encoding="utf-8"))


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
