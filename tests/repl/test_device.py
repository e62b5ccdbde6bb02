"""The prompt on an OpenCL device."""

import json
import math
import unittest
from statistics import NormalDist

from prompt import CONTROL_C, PROMPT, PromptTest
from splc import exit_without_device

CALL = """
call s k v t = do
  stock <- underlying s rate v
  return $ exp (-rate * t) * max 0 (stock t - k)
"""


def black_scholes(s, k, r, v, t):
    d = (math.log(s / k) + (r + v * v / 2) * t) / (v * math.sqrt(t))
    cdf = NormalDist().cdf
    return s * cdf(d) - k * math.exp(-r * t) * cdf(d - v * math.sqrt(t))


class Device(PromptTest):
    def test_new_numbers_build_no_kernel(self):
        cases = [(100, 100, 0.05, 0.2, 1), (90, 105, 0.05, 0.3, 2), (1, 1, 0, 0.5, 0.25)]
        runs = "".join(f"rate = {r}\ncall {s} {k} {v} {t}\n:builds\n" for s, k, r, v, t in cases)
        done = self.pipe(CALL + runs + "uniform\n:builds\n", "--format=json", "--paths=1e5")
        self.assertEqual(done.returncode, 0, done.stderr)
        lines = done.stdout.splitlines()
        self.assertEqual(lines[1::2], ["1 kernel built"] * 3 + ["2 kernels built"])
        for case, line in zip(cases, lines[::2], strict=False):
            output = json.loads(line)["outputs"][0]
            self.assertAlmostEqual(output["mean"], black_scholes(*case), delta=4 * output["stderr"])

    def test_interrupts_with_the_driver_loaded(self):
        terminal = self.open_terminal("--paths=1e15")
        terminal.send("uniform\r")
        terminal.expect("%, .* left")
        terminal.send(CONTROL_C)
        self.assertIn("(partial)", terminal.expect(PROMPT))
        terminal.send(CONTROL_C)
        terminal.expect(PROMPT)
        terminal.enter(":set paths 1000")
        self.assertRegex(terminal.enter("uniform"), r"\], 1,000 paths\n")


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
