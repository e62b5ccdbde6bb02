"""The benchmark refuses a wrong result and interleaves its rounds. Nothing is timed here."""

import math
import unittest

from measure import BenchmarkError, Reference, million_path_steps_a_second
from run import run_rounds

# On 10,000 paths the standard error is 0.02.
REFERENCE = Reference(mean=1, stddev=2, steps=300)


def rate(paths=10_000, steps=300, mean=1, stddev=2):
    outputs = [{"mean": mean, "stddev": stddev}]
    report = {"paths": paths, "steps": steps, "seconds": {"run": 0.5}, "outputs": outputs}
    return million_path_steps_a_second("peer", report, REFERENCE, 10_000)


class Measure(unittest.TestCase):
    def test_a_right_result_counts(self):
        self.assertEqual(rate(mean=1.08, stddev=2.05), 6)

    def test_a_wrong_result_does_not(self):
        wrong = [("paths", 9_999), ("steps", 1), ("mean", 1.1), ("mean", math.nan), ("stddev", 2.1)]
        for key, value in wrong:
            with self.subTest(key), self.assertRaisesRegex(BenchmarkError, key):
                rate(**{key: value})

    def test_rounds_take_turns_after_a_warm_up(self):
        calls = iter(range(6))
        figures = run_rounds({"a": calls.__next__, "b": calls.__next__}, rounds=2)
        self.assertEqual(figures, {"a": [2, 5], "b": [3, 4]})


if __name__ == "__main__":
    unittest.main()
