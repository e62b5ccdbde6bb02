"""Random programs of the accepted kind must agree with Monte Carlo.

Their models are exact and they have no choices, so only chance may part the two methods. The suite
tries a few seeds. For more, give the first and the end:

    PYTHONPATH=tests/support python3 tests/finite-differences/test_generated.py 0 300
"""

import random
import sys
import unittest

from splc import SplcTest

SEEDS = range(16)
STANDARD_ERRORS = 4.5

# Each gives a trace `s` that starts at 100, and a discount factor `d`.
MODELS = [
    "s <- underlying 100 {r} {v}\n  let d t = exp (-{r} * t)",
    "x <- vasicek 0 1.5 0.1 {v}\n  let (s, d) = (100 * exp x, exp (-integral x / 5))",
    "w <- brownian\n  let (s, d) = (100 + 20 * w, \\t -> 1 / (1 + {r} * t))",
    "s <- iterateExact 100 $ \\x t dt -> do\n    z <- normal\n"
    "    return (x * exp ({v} * sqrt dt * z) - (if t == 0.3 then 3 else 0))\n  let d _ = 1",
    "p <- hullWhiteState [1, 5] [0.97, 0.8] 0.2 2%\n"
    "  let (s, d) = (100 * exp (10 * (first p - first p 0)), second p)",
    "w <- correlatedBrownian [[1, 0.4], [0.4, 1]]\n"
    "  let (s, d) = (\\t -> 100 * exp ({v} * minimum (w t)), \\_ -> 1)",
]
TWO_AXES = 5


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.model = seed % len(MODELS)

    def pick(self, *choices):
        """A choice is a text, or a function that writes one."""
        choice = self.random.choice(choices)
        return f"({choice() if callable(choice) else choice})"

    def level(self):
        return self.random.randrange(85, 120)

    def time(self, end=1):
        return self.random.randrange(1, round(8 * end) + 1) / 8

    def test(self, x):
        low = self.level()
        return self.pick(f"{x} > {low}", f"{x} <= {low}", f"{x} < {low - 9} || {x} >= {low + 9}")

    def payoff(self, x):
        k = self.level()
        return self.pick(
            f"max 0 ({x} - {k})",
            f"min 12 (abs ({k} - {x}))",
            f"if {self.test(x)} then {x} / 10 else 1",
            f"floor ({x} / 15)",
            f"interpolate [80, {k}, 130] [0, 6, 2] {x}",
            f"({x} / 50) ^ 2",
        )

    def flag(self, depth=1):
        simple = (
            lambda: self.test(f"(s {self.time()})"),
            lambda: f"ever {self.test('s')} {self.time()}",
            lambda: f"firstTime {self.test('s')} 1 > {self.time()}",
        )
        joined = (
            lambda: f"{self.flag(0)} && not {self.flag(0)}",
            lambda: f"{self.flag(0)} || {self.flag(0)}",
        )
        return self.pick(*simple, *joined * depth)

    def remembering(self):
        t = self.time(0.5)
        return self.pick(
            lambda: self.payoff("(average s 1)"),
            lambda: self.payoff(f"(100 + s 1 - s {t})"),
            lambda: self.payoff("(maximum (map s (schedule 4 1)))"),
            lambda: f"min 2 (sum (map (\\t -> indicator {self.test('(s t)')}) (schedule 4 1)))",
        )

    def number(self, depth):
        t = self.time()
        leaves = [
            lambda: f"d {t} * {self.payoff(f'(s {t})')}",
            lambda: f"sum (map (\\t -> d t * {self.payoff('(s t)')}) (schedule 4 1))",
            lambda: f"exp (-min 1 (firstTime {self.test('s')} 1))",
            lambda: f"(s {t} - s {self.time()}) ^ 2 / 50",
        ]
        leaves += [self.remembering] * (self.model != TWO_AXES)
        if not depth:
            return self.pick(*leaves)
        return self.pick(
            lambda: f"{self.number(depth - 1)} - {self.number(depth - 1)}",
            lambda: f"if {self.flag()} then {self.number(depth - 1)} else {self.number(0)}",
            lambda: f"indicator {self.flag()} * {self.number(depth - 1)}",
            lambda: f"{self.payoff(f'(s {t})')} * {self.number(0)}",
        )

    def program(self):
        terms = {"r": self.random.randrange(6) / 100, "v": self.random.randrange(10, 35) / 100}
        depth = 1 if self.model == TWO_AXES else 2
        return f"main = do\n  {MODELS[self.model].format(**terms)}\n  return {self.number(depth)}\n"


class Generated(SplcTest):
    def test_agreement(self):
        gaps = []
        for seed in SEEDS:
            source = Writer(seed).program()
            with self.subTest(seed=seed, source=source):
                words = "run", self.write("p.spl", source), "--dt=1/8", "--device=reference"
                simulated = self.report(*words, "--paths=1e5", f"--seed={seed}")["outputs"][0]
                noise = simulated["widened_stderr"] or 1e-4
                solved = self.report(*words, "--method=pde", f"--tolerance={noise}")["outputs"][0]
                self.assertLessEqual(solved["error"], noise)
                gaps.append((simulated["mean"] - solved["mean"]) / (noise + solved["error"] / 3))
                self.assertLessEqual(abs(gaps[-1]), STANDARD_ERRORS)
        spread = (sum(gap * gap for gap in gaps) / len(gaps)) ** 0.5
        print(f"{len(gaps)} gaps in standard errors: root mean square {spread:.2f}")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        SEEDS = range(int(sys.argv.pop(1)), int(sys.argv.pop(1)))
    unittest.main()
