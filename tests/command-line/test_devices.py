"""Choosing a device, and getting the same answer from each."""

import json
import math
import os
import subprocess
import unittest

from splc import ROOT, SPLC, SplcTest, exit_without_device

ASIAN = ["run", ROOT / "examples" / "asian.spl", "--dt=1/12"]
VARIED = ["run", ROOT / "tests" / "command-line" / "varied.spl", "--dt=1/7"]
EUROPEAN = ["eval", r"fmap (\stock -> max 0 (stock 1 - 1)) (underlying 1 5% 20%)"]


class Choice(SplcTest):
    def test_a_device_is_chosen_by_index_kind_or_name(self):
        lines = self.succeed("devices").stdout.splitlines()
        (default,) = [line for line in lines if line.endswith("(default)")]
        index, kind, _ = default.split(maxsplit=2)
        words = ["eval", "uniform", "--paths=1"]
        name = self.report(*words)["device"]
        self.assertIn(name, default)
        for wish in index, kind, name[1:].upper():
            self.assertEqual(self.report(*words, "--device", wish)["device"], name)

        variable = {"SPL_DEVICE": "reference"}
        self.assertEqual(self.report(*words, env=variable)["device"], "reference")
        self.assertEqual(self.report(*words, "--device", index, env=variable)["device"], name)

    def test_an_unknown_device_is_a_device_error(self):
        self.refuse(3, "`abacus`", "eval", "uniform", "--device=abacus")

    def test_the_interpreter_takes_over_without_a_platform(self):
        bare = {"OCL_ICD_VENDORS": str(self.folder)}
        done = self.succeed("eval", "uniform", "--paths=10", "--format=json", env=bare)
        self.assertEqual(json.loads(done.stdout)["device"], "reference")
        self.assertRegex(done.stderr, "(?s)^note: .*pocl-opencl-icd")
        self.assertEqual(self.succeed("check", ASIAN[1], env=bare).stderr, "")
        self.refuse(3, "cpu", "eval", "uniform", "--device=cpu", env=bare)


class Agreement(SplcTest):
    def assert_agrees_with_interpreter(self, *words):
        found = self.report(*words)["outputs"]
        wanted = self.report(*words, "--device=reference")["outputs"]
        for got, want in zip(found, wanted, strict=True):
            for key in "mean", "stddev":
                is_close = math.isclose(got[key], want[key], rel_tol=1e-10)
                self.assertTrue(is_close, (words, got, want))

    def test_every_lane_count_agrees_with_the_interpreter(self):
        for lanes in 1, 2, 4, 8, 16:
            self.assert_agrees_with_interpreter(*VARIED, "--paths=3001", f"--lanes={lanes}")

    def test_exactly_the_paths_asked_for_are_used(self):
        for paths in 1, 2, 17, 1023, 1024, 1025, 100_003:
            self.assert_agrees_with_interpreter(*ASIAN, f"--paths={paths}")

    def test_the_thread_count_changes_no_digit(self):
        reports = [
            self.report(*ASIAN, "--paths=300_001", env={"POCL_MAX_PTHREAD_COUNT": threads})
            for threads in ("1", "2", "5")
        ]
        for report in reports[1:]:
            self.assertEqual(report["outputs"], reports[0]["outputs"])

    def test_both_blame_the_same_paths_for_a_nan(self):
        words = ["eval", r"fmap (\z -> sqrt (z + 3)) normal", "--paths=10000"]
        on_device = self.refuse(1, r"\d of 10,000 paths", *words).stderr
        self.assertEqual(on_device, self.refuse(1, "NaN", *words, "--device=reference").stderr)

    def test_a_european_option_takes_one_step_whatever_dt_is(self):
        fine, single = (self.means(*EUROPEAN, "--paths=100", "--dt", dt) for dt in ("1e-3", "inf"))
        self.assertEqual(fine, single)

    def test_a_large_mean_costs_the_deviation_no_digits(self):
        words = ["eval", r"\k -> fmap (\u -> k + u) uniform", "--paths=10000"]
        near, far = (self.report(*words, k)["outputs"][0]["stddev"] for k in ("0", "1e9"))
        self.assertAlmostEqual(near, far, delta=1e-7)


class ManyPaths(SplcTest):
    def run_uniform(self, paths):
        """The report, and the most memory that the run held, in KiB."""
        words = [SPLC, "eval", "uniform", f"--paths={paths}", "--format=json"]
        with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
            report = json.load(process.stdout)
            return report, os.wait4(process.pid, 0)[2].ru_maxrss

    def test_memory_does_not_grow_with_paths(self):
        self.run_uniform(10**7)  # builds the kernel, which takes memory of its own
        _, small = self.run_uniform(10**7)
        report, large = self.run_uniform(4 * 10**8)
        self.assertLess(large - small, 8 << 10)
        (output,) = report["outputs"]
        self.assertAlmostEqual(output["mean"], 0.5, delta=4.5 * output["stderr"])


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
