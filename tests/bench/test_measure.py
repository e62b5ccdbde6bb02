"""The benchmark refuses a wrong result and interleaves its rounds. Nothing is timed here."""

import math
import unittest
from dataclasses import replace
from xml.etree import ElementTree

import chart
from measure import (
    BenchmarkError,
    Reference,
    SkippedError,
    call_reference,
    million_path_steps_a_second,
    run_rounds,
)
from studies.ceiling import arithmetic
from studies.greeks import check_greeks
from workloads.formula import check_prices

# On 10,000 paths the standard error is 0.02.
REFERENCE = Reference(mean=1, stddev=2, steps=300)


def rate(paths=10_000, steps=300, mean=1, stddev=2, reference=REFERENCE):
    outputs = [{"mean": mean, "stddev": stddev}]
    report = {"paths": paths, "steps": steps, "seconds": {"run": 0.5}, "outputs": outputs}
    return million_path_steps_a_second("peer", report, reference, 10_000)


class Measure(unittest.TestCase):
    def test_a_wrong_noisy_or_missing_greek_is_refused(self):
        def check(name, mean, stderr):
            outputs = [{"greeks": [{"wrt": name, "mean": mean, "stderr": stderr}]}]
            check_greeks({"paths": 10_000, "outputs": outputs}, {"s": 1})

        check("s", 1.04, 0.01)
        for wrong in ("s", 1.05, 0.01), ("s", 2, 1), ("v", 1, 0.01):
            self.assertRaises(BenchmarkError, check, *wrong)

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

    def test_the_tolerances_allow_for_a_simulated_reference_and_for_heavy_tails(self):
        # The standard errors become 0.025 for the mean, and 2% for the standard deviation.
        vague = replace(REFERENCE, error=0.015, kurtosis=17)
        self.assertEqual(rate(mean=1.11, stddev=2.17, reference=vague), 6)
        for key, value in ("mean", 1.115), ("stddev", 2.19):
            with self.subTest(key), self.assertRaisesRegex(BenchmarkError, key):
                rate(reference=vague, **{key: value})

    def test_the_reference_of_a_call(self):
        # The value in examples/european.spl.
        self.assertAlmostEqual(call_reference(100, 100, 0.05, 0.2, 1, 1).mean, 10.450584, places=6)
        # Without a strike it is log-normal.
        stock, growth = call_reference(1, 1e-12, 0, 0.5, 1, steps=1), math.exp(0.25)
        self.assertAlmostEqual(stock.stddev, math.sqrt(growth - 1))
        self.assertAlmostEqual(stock.kurtosis, growth**4 + 2 * growth**3 + 3 * growth**2 - 3)

    def test_every_row_of_a_batch_is_checked(self):
        check_prices("peer", [1, 2], [1, 2])
        for prices in [1], [1, 2.000001], [1, math.nan]:
            with self.subTest(prices), self.assertRaises(BenchmarkError):
                check_prices("peer", prices, [1, 2])

    def test_a_skipped_contender_leaves_its_reason(self):
        def absent():
            raise SkippedError("not installed")

        skipped = {}
        self.assertEqual(run_rounds({"a": absent, "b": lambda: 1}, 2, skipped), {"b": [1, 1]})
        self.assertEqual(skipped, {"a": "not installed"})

    def test_only_floating_point_arithmetic_is_counted(self):
        launch = "  9 - call _Z3fmaddd()\n7 - mul\n2 - fsub\n3 - fadd\n1 - call _Z4sqrtd()\n"
        self.assertEqual(arithmetic(2 * launch), {"fma": 18, "add": 10, "divide": 2})

    def test_the_chart_is_logarithmic_and_shows_a_loss_on_the_left(self):
        ratios = {"a & b": {"ten": [9, 10, 30], "hundred": [100], "tenth": [0.1]}}
        image = ElementTree.fromstring(chart.draw(ratios, "<device>"))
        bars = image.findall("{*}rect[@x]")
        ten, hundred, tenth = ([float(bar.get(key)) for key in ("x", "width")] for bar in bars)
        self.assertAlmostEqual(hundred[1], 2 * ten[1], delta=0.2)
        self.assertAlmostEqual(sum(tenth), ten[0], delta=0.2)


if __name__ == "__main__":
    unittest.main()
