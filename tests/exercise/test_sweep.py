#!/usr/bin/env python3
"""Fits against closed forms, over volatilities, maturities and seeds.

With --all it takes more of each, and only prints the manual's table of mean and worst misses.
"""

import itertools
import json
import math
import statistics
import sys
import unittest
from pathlib import Path

from splc import SplcTest, exit_without_device

PROGRAM = Path(__file__).parent / "sweep.spl"
ALL = "--all" in sys.argv
VOLATILITIES = [0.1, 0.3, 0.6, 1] if ALL else [0.2, 0.6, 1]
MATURITIES = [1, 5, 10, 30] if ALL else [1, 10, 30]
SEEDS = range(11, 16) if ALL else range(1, 3)
TRAINING_PATHS = 131072
# The table's columns end at these values of v * sqrt t.
COLUMNS = [1, 2, 3.5, math.inf]


def noise(v, t):
    """4.5 relative standard errors of the training paths' mean of a stock's growth from t / 2."""
    return 4.5 * math.sqrt(math.expm1(v * v * t / 2) / TRAINING_PATHS)


def bounded(v, t):
    """For a miss that the stock's tail cannot blow up."""
    return 0.005 + min(0.04, noise(v, t))


class Sweep(SplcTest):
    def sweep(self, entry, allowance):
        grid = list(itertools.product(VOLATILITIES, MATURITIES))
        self.write("grid.csv", "v,t\n" + "".join(f"{v},{t}\n" for v, t in grid))
        words = ["run", PROGRAM, entry, "--batch=grid.csv", "--format=json", "--dt=inf"]
        columns = {end: [] for end in COLUMNS}
        for seed in SEEDS:
            rows = self.succeed(*words, "--paths=16384", f"--seed={seed}").stdout.splitlines()
            for (v, t), row in zip(grid, rows, strict=True):
                means = {output["name"]: output["mean"] for output in json.loads(row)["outputs"]}
                column = next(end for end in COLUMNS if v * math.sqrt(t) <= end)
                columns[column].append(means["miss"])
                with self.subTest(entry, v=v, t=t, seed=seed):
                    self.assertLess(means["miss"], math.inf if ALL else allowance(v, t))
                    self.assertEqual(means.get("negative", 0), 0)
        cells = (f"{statistics.mean(x):.2%}, {max(x):.2%}" for x in columns.values())
        print("", entry, *cells, "", sep=" | ")

    def test_a_forecast_with_a_heavy_tail(self):
        self.sweep("call", lambda v, t: 0.005 + noise(v, t))

    def test_bounded_forecasts(self):
        for entry in ["digital", "knockOut"] + ["spread", "forwardStart"] * ALL:
            self.sweep(entry, bounded)

    def test_rules(self):
        for entry in ["bermudanCall"] + ["manyDates", "quantoCall"] * ALL:
            self.sweep(entry, bounded)


if __name__ == "__main__":
    exit_without_device()
    unittest.main(argv=sys.argv[:1])
