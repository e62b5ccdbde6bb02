#!/usr/bin/env python3
"""`splc sample`, pictures as CSV, prices against a parameter, and vectors as curves."""

import csv
import math
import statistics
import unittest

from splc import SplcTest, splc

PROGRAM = """
call s v = fmap (\\stock -> max 0 (stock 1 - 100)) (underlying s 0 v)
formula s v = blackCall s 100 v 1
paths = fmap (\\w -> {walk = w, high = w 1 > 0, hit = firstTime (w > 9) 1}) brownian
profile = fmap (\\w -> {gain = map w (schedule 20 1), pair = (w 1, w 1, w 1, w 1)}) brownian
rare = fmap (\\u -> log (u - 1e-4)) uniform
"""


def columns(text):
    rows = list(csv.reader(text.splitlines()))
    return {name: [float(cell) for cell in cells] for name, *cells in zip(*rows, strict=True)}


def black(s, v):
    d = math.log(s / 100) / v + v / 2
    cdf = statistics.NormalDist().cdf
    return s * cdf(d) - 100 * cdf(d - v), cdf(d)


class Numbers(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("p.spl", PROGRAM)

    def test_samples_are_the_paths_of_the_run(self):
        for option in "--rng=mwc64x", "--rng=sobol", "--antithetic":
            words = "p.spl", "call", 100, "20%", "--paths=2500", option
            values = columns(self.succeed("sample", *words).stdout)["value"]
            self.assertEqual(len(values), 2500)
            self.assertAlmostEqual(statistics.fmean(values), self.means("run", *words)[0], 11)

    def test_traces_are_read_at_the_times(self):
        self.write("t.csv", "time\n3M\n1Y\n")
        words = "sample", "p.spl", "paths", "--paths=2000", "--dt=1/4", "--times"
        texts = {self.succeed(*words, t).stdout for t in ("0.25,1", "[1/4, 1]", "@t.csv:time")}
        self.assertEqual(len(texts), 1)
        found = columns(texts.pop())
        self.assertEqual(list(found), ["walk(0.25)", "walk(1)", "high", "hit"])
        self.assertEqual(found["high"], [x > 0 for x in found["walk(1)"]])
        self.assertEqual(set(found["hit"]), {math.inf})
        self.assertAlmostEqual(statistics.stdev(found["walk(0.25)"]), 0.5, delta=4.5 * 0.5 / 63)

    def test_a_failure_leaves_the_file_as_it_was(self):
        self.write("out.csv", "old")
        self.refuse(1, "of the first .* log", "sample", "p.spl", "rare", "-o", "out.csv")
        self.assertEqual((self.folder / "out.csv").read_text(), "old")
        self.refuse(1, "--times", "sample", "p.spl", "paths")
        self.refuse(2, "at least 0", "sample", "p.spl", "paths", "--times=-1")
        self.refuse(2, "no Greeks", "sample", "p.spl", "call", 1, 1, "--greeks=s")
        self.refuse(2, "is for `splc sample`", "run", "p.spl", "rare", "--times=1")

    def test_a_picture_as_csv_is_its_paths(self):
        words = "p.spl", "paths", "--paths=30", "--dt=1/2"
        self.succeed("plot", *words, "-o", "x.csv")
        sampled = self.succeed("sample", *words, "--times=0,0.5,1").stdout
        self.assertEqual((self.folder / "x.csv").read_text(), sampled)
        self.refuse(2, "no json form", "plot", *words, "-o", "x.json")

    def test_a_price_and_a_greek_against_a_parameter(self):
        words = "v=20%", "--against=s=80..120", "--greeks=s", "--format=csv", "--paths=4000"
        found = columns(self.succeed("plot", "p.spl", "call", *words).stdout)
        exact = columns(self.succeed("plot", "p.spl", "formula", *words).stdout)
        self.assertEqual(found["s"], list(range(80, 121)))
        self.assertEqual(list(exact), ["s", "value", "value/s"])
        for i, s in enumerate(found["s"]):
            for name, truth in zip(("value", "value/s"), black(s, 0.2), strict=True):
                width = found[f"{name}_high"][i] - found[f"{name}_low"][i]
                self.assertAlmostEqual(found[name][i], truth, delta=4.5 * width / 3.92)
                self.assertAlmostEqual(exact[name][i], truth, 10)

    def test_the_charts_of_a_sweep(self):
        words = "plot", "p.spl", "call", "s=100", "--greeks=s", "--paths=500"
        text = self.succeed(*words, "--against=v=[10%,20%,40%]").stdout
        self.assertRegex(text, r"(?s)^value\n.*\nv +0\.1 .*95% interval.*\nvalue/s\n.*3 values")
        self.refuse(1, "at v=-0.1, .*`volatility`", *words, "--against=v=-10%..10%")
        self.refuse(2, "values that rise", *words, "--against=v=2..1")
        self.refuse(2, "both as an argument", *words, "--against=s=1..2")
        self.refuse(2, "no parameter `x`", *words, "--against=x=1..2")

    def test_a_vector_is_one_curve_and_a_tuple_is_not(self):
        text = self.succeed("plot", "p.spl", "profile").stdout
        titles = [line for line in text.splitlines() if line.startswith(("gain", "pair"))]
        self.assertEqual(titles, ["gain[]", *(f"pair[{i}]" for i in range(4))])
        self.assertRegex(text, r"index +0 .*\n  ░ 5% to 95%")

    def test_at_the_prompt(self):
        lines = [
            ":set greeks v",
            ":plot -o a.csv x=[90, 110] formula x 20%",
            ":plot -o b.csv x=[45, 55] formula (2 * x) 20%",
        ]
        done = splc("repl", "p.spl", cwd=self.folder, typed="\n".join(lines))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        call, other = (columns((self.folder / name).read_text()) for name in ("a.csv", "b.csv"))
        self.assertEqual(list(call), ["x", "value", "value/v"])
        self.assertEqual(other, {"x": [45, 55], "value": call["value"]})
        self.assertAlmostEqual(call["value"][1], black(110, 0.2)[0], 10)


if __name__ == "__main__":
    unittest.main()
