#!/usr/bin/env python3
"""Pearson's test of each sampler against SciPy's distribution, whose bins are in bins.json.

Usage: test_fit.py [--reference]
"""

import json
import math
import sys
import unittest
from itertools import pairwise
from pathlib import Path

from splc import SplcTest, exit_without_device

HERE = Path(__file__).resolve().parent
ROUNDS = json.loads((HERE / "bins.json").read_text())
ON_REFERENCE = "--reference" in sys.argv
PATHS = 4_000 if ON_REFERENCE else 400_000
LEAST_EXPECTED = 20
STANDARD_ERRORS = 4.5


def misfit(found, expected):
    """Pearson's statistic for two cumulative distributions, as a standard normal score."""
    cuts = [(0, 0)]
    for share, chance in zip(found, expected, strict=True):
        if min(chance - cuts[-1][1], 1 - chance) * PATHS >= LEAST_EXPECTED:
            cuts.append((share, chance))
    bins = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise([*cuts, (1, 1)])]
    statistic = PATHS * sum((share - chance) ** 2 / chance for share, chance in bins)
    # Wilson and Hilferty: the cube root of a chi-squared sample is close to normal.
    degrees = len(bins) - 1
    variance = 2 / (9 * degrees)
    return ((statistic / degrees) ** (1 / 3) - 1 + variance) / math.sqrt(variance)


class Fit(SplcTest):
    def misfits(self, cases, stretch=1, seed=1):
        parameters = [[*case["parameters"], 0, 0][:2] for case in cases]
        edges = [[edge * stretch for edge in case["edges"]] for case in cases]
        # Four lanes build in half the time of a CPU's usual width, which lanes.spl covers.
        options = f"--paths={PATHS}", f"--seed={seed}", "--lanes=4"
        found = self.means("run", HERE / "fit.spl", "cumulative", parameters, edges, *options)
        width = len(edges[0])
        return {
            f"{case['name']} {case['parameters']}": misfit(
                found[row * width : (row + 1) * width], case["chances"]
            )
            for row, case in enumerate(cases)
        }

    def test_each_sampler_has_its_distribution(self):
        for seed, cases in enumerate(ROUNDS):
            for name, score in self.misfits(cases, seed=seed).items():
                with self.subTest(name):
                    self.assertLess(score, STANDARD_ERRORS)

    def test_a_slightly_wrong_scale_is_noticed(self):
        scores = self.misfits(ROUNDS[0], stretch=1 + 20 / math.sqrt(PATHS))
        self.assertGreater(scores["normal []"], STANDARD_ERRORS)


if __name__ == "__main__":
    if not ON_REFERENCE:
        exit_without_device()
    unittest.main(argv=sys.argv[:1])
