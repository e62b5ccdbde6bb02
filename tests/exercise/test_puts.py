#!/usr/bin/env python3
"""The puts of Longstaff and Schwartz's (2001) Table 1. With --all, it prices all 20 and not four.

In puts.csv, `published` is their finite-difference value. `bermudan` is the value for 50 dates a
year, which references.py recomputes.
"""

import csv
import json
import sys
import unittest
from pathlib import Path

from splc import ROOT, SplcTest, exit_without_device

PUT = ["run", ROOT / "tests/bench/programs/bermudan.spl", "put", "k=40", "r=6%"]
CENT, STANDARD_ERRORS = 0.01, 4.5
STRIDE = 1 if "--all" in sys.argv else 6


class Puts(SplcTest):
    def test_within_a_cent_and_not_above(self):
        with (Path(__file__).parent / "puts.csv").open() as table:
            rows = list(csv.DictReader(table))[::STRIDE]
        for row in rows:
            with self.subTest(**row):
                terms = (f"{name}={row[name]}" for name in "svt")
                [output] = self.report(*PUT, *terms, "--rng=sobol", "--paths=262144")["outputs"]
                miss = output["mean"] - float(row["bermudan"])
                print(*row.values(), f"{miss:+.4f} ± {output['stderr']:.4f}")
                self.assertLess(output["stderr"], CENT)
                self.assertLess(miss, STANDARD_ERRORS * output["stderr"])
                self.assertGreater(miss, -CENT - STANDARD_ERRORS * output["stderr"])

    def test_the_interpreter_fits_the_same_rule(self):
        words = [*PUT, "s=36", "v=20%", "t=1", "--paths=3000", "--training-paths=5000"]
        [own], [interpreted] = self.means(*words), self.means(*words, "--device=reference")
        self.assertAlmostEqual(own, interpreted, places=9)

    def test_rows_get_the_digits_that_they_would_alone(self):
        words = [*PUT, "v=20%", "t=1", "--paths=3000", "--training-paths=5000"]
        self.write("book.csv", "s\n36\n44\n")
        rows = self.succeed(*words, "--batch=book.csv", "--format=json").stdout.splitlines()
        self.assertEqual(
            [json.loads(row)["outputs"] for row in rows],
            [self.report(*words, f"s={s}")["outputs"] for s in (36, 44)],
        )


if __name__ == "__main__":
    exit_without_device()
    unittest.main(argv=sys.argv[:1])
