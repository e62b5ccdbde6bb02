"""On random programs, derivatives are the differences between separate runs on the same seed.
SEEDS=FIRST:END tries other programs."""

import json
import os
import random
import sys
import unittest

from programs import Programs
from splc import SplcTest, exit_without_device

OPTIONS = "--dt=0.25", "--paths=3"
# A kink may lie within the longer step, and the shorter loses more to rounding.
STEPS = 1e-5, 1e-7
SECOND_STEP = 1e-4
MOVED = "moved a b p i h = model a b (p + h * indicator (range (length p) == i))\n"


def seeds(default):
    return range(*map(int, os.environ.get("SEEDS", default).split(":")))


class Generated(SplcTest):
    def prepare(self, seed, is_wide):
        """One output and many parameters are swept in reverse, and few parameters forward."""
        numbers = random.Random(seed)
        self.a, self.b, *self.p = (numbers.uniform(-1, 1) for _ in range(16 if is_wide else 8))
        self.text = Programs(seed, len(self.p)).program(1 if is_wide else 2)
        self.write("p.spl", self.text + MOVED)
        return [f"p[{i}]" for i in range(len(self.p))] + ["a"] if is_wide else ["a", "b", "p[2]"]

    def prices(self, moves):
        """The outputs for each move, which gives a step for each of some parameters."""
        lines = ["a,b,i,h"]
        for move in moves:
            i, h = next(((name[2:-1], h) for name, h in move.items() if "[" in name), (0, 0))
            lines.append(f"{self.a + move.get('a', 0)},{self.b + move.get('b', 0)},{i},{h}")
        self.write("moves.csv", "\n".join(lines))
        words = "run", "p.spl", "moved", f"p={self.p}", "--batch=moves.csv", "--format=json"
        done = self.succeed(*words, *OPTIONS, "--device=reference", "--decimal=point")
        reports = map(json.loads, done.stdout.splitlines())
        return [[output["mean"] for output in report["outputs"]] for report in reports]

    def greeks(self, names, *options):
        arguments = f"a={self.a}", f"b={self.b}", f"p={self.p}", "--greeks", ",".join(names)
        report = self.report("run", "p.spl", "model", *arguments, *OPTIONS, *options)
        return [output["greeks"] for output in report["outputs"]]

    def assert_near(self, greek, differences, tolerance):
        if all(abs(greek["mean"] - x) > tolerance * max(1, abs(x)) for x in differences):
            self.fail(f"{greek} is not {differences}, in\n{self.text}")

    def check_first(self, names, *options):
        moves = [{name: side * h} for name in names for h in STEPS for side in (1, -1)]
        prices = self.prices(moves)
        for output, greeks in enumerate(self.greeks(names, *options)):
            self.assertEqual([greek["wrt"] for greek in greeks], names)
            column = (row[output] for row in prices)
            for greek in greeks:
                self.assertEqual(greek["method"], "adjoint", f"{greek} in\n{self.text}")
                differences = [(next(column) - next(column)) / (2 * h) for h in STEPS]
                self.assert_near(greek, differences, 1e-6)

    def check_second(self):
        """Returns how many were exact, which those across a kink are not."""
        h, sides = SECOND_STEP, [(1, 1), (1, -1), (-1, 1), (-1, -1)]
        prices = self.prices([{"a": i * h, "b": j * h} for i, j in sides])
        exact = 0
        # Bumps that are given spare the trial run.
        found = self.greeks(["a:b"], "--device=reference", "--bump=a=0.01,b=0.01")
        for output, (greek,) in enumerate(found):
            total = sum(i * j * row[output] for (i, j), row in zip(sides, prices, strict=True))
            if greek["method"] == "adjoint":
                self.assert_near(greek, [total / (4 * h * h)], 1e-4)
                exact += 1
        return exact


class Interpreter(Generated):
    def test_first_derivatives(self):
        for seed in seeds("0:40"):
            with self.subTest(seed=seed):
                self.check_first(self.prepare(seed, is_wide=seed % 2), "--device=reference")

    def test_second_derivatives(self):
        exact = 0
        for seed in seeds("0:20"):
            with self.subTest(seed=seed):
                self.prepare(seed, is_wide=False)
                exact += self.check_second()
        self.assertGreater(exact, 0)


class Device(Generated):
    def test_first_derivatives_at_1_and_16_lanes(self):
        for seed in seeds("0:4"):
            with self.subTest(seed=seed):
                names = self.prepare(seed, is_wide=seed % 2)
                self.check_first(names, "--lanes=1" if seed % 4 < 2 else "--lanes=16")


if __name__ == "__main__":
    if "Device" in sys.argv:
        exit_without_device()
    unittest.main()
