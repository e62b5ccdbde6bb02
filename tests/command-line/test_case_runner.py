"""Each demand that a language case can make must be able to fail."""

import subprocess
import sys
import unittest

from splc import ROOT, SplcTest

RUNNER = ROOT / "tests" / "support" / "cases.py"


class CaseRunner(SplcTest):
    def verdict(self, expression, demand):
        case = self.folder / self.write("case.spl", f"-- eval: {expression}\n-- {demand}\n")
        words = [sys.executable, RUNNER, "--reference", case]
        return subprocess.run(words, capture_output=True, text=True)

    def test_a_true_demand_passes(self):
        self.assertEqual(self.verdict("uniform", "expect: value 0.5 stddev=0.2887").returncode, 0)

    def test_a_false_demand_fails(self):
        for expression, demand, complaint in [
            ("1", "expect: value 1.000001", "not 1.000001"),
            ("1", "expect: other 1", "no output"),
            ("1", "steps: 1", "has 0 steps"),
            ("1", "fails: 1", "wanted status 1"),
            ("1", "warns: zero", "lacks"),
            ("1", "no demand", "nothing is expected"),
            ("oops", "fails: 1 other", "lacks"),
            ("return 0", "expect: value 0", "not empty"),
            ("uniform", "expect: value 0.52", "not 0.52"),
            ("uniform", "expect: value 0.5 stddev=0.3", "stddev="),
            ("uniform", "expect: value 0.5 stderr<1e-4", "too noisy"),
        ]:
            with self.subTest(demand):
                done = self.verdict(expression, demand)
                self.assertEqual(done.returncode, 1)
                self.assertIn(complaint, done.stdout)

    def test_a_greek_is_held_to_its_value_and_method(self):
        program = "main x = x * x\n-- run: x=3 --greeks x\n-- expect: "
        for demand, status in [
            ("value/x 6 method=adjoint", 0),
            ("value/x 9", 1),
            ("value/x 6 method=bump", 1),
            ("value/y 6", 1),
        ]:
            with self.subTest(demand):
                case = self.folder / self.write("case.spl", program + demand)
                words = [sys.executable, RUNNER, "--reference", case]
                self.assertEqual(subprocess.run(words, capture_output=True).returncode, status)


if __name__ == "__main__":
    unittest.main()
