"""`splc validate`. With the word `Device`, the tests that need one."""

import csv
import json
import math
import re
import sys
import unittest

from splc import ROOT, SplcTest, exit_without_device, faulty, splc

QUICK = ["validate", "--paths=1e4"]
CASES = "".join(path.read_text() for path in (ROOT / "src/cli/validate/cases").glob("*.spl"))


def names_of(report, verdict):
    return {check["name"] for check in report["checks"] if check["verdict"] == verdict}


class Interpreter(SplcTest):
    def test_every_check_in_the_cases_is_made_and_passes(self):
        report = self.report(*QUICK)
        self.assertEqual((report["misses"], report["device"]), (0, "reference"))
        written = re.findall(r"-- (?:exactly|about|fails) .*; (.*)", CASES)
        made = {(check["name"], check["source"]) for check in report["checks"]}
        self.assertEqual(sorted(source for _, source in made), sorted(written))

    def test_the_options_reach_the_runs(self):
        usual = self.report(*QUICK, "rates")["checks"][0]
        for option in "--seed=2", "--rng=sobol", "--antithetic", "--paths=10002":
            check = self.report(*QUICK, "rates", option)["checks"][0]
            self.assertNotEqual(check["estimate"], usual["estimate"], option)

    def test_the_paths_shown_are_those_used(self):
        report = self.report("validate", "rates", "--paths=10001", "--antithetic")
        self.assertEqual({check["paths"] for check in report["checks"]}, {10002})

    def test_a_generator_keeps_its_own_group(self):
        report = self.report(*QUICK, "mrg32k3a", "--rng=sobol", "--seed=9", "--antithetic")
        self.assertEqual({check["rng"] for check in report["checks"]}, {"mrg32k3a"})

    def test_the_formats_agree(self):
        words = [*QUICK, "distributions"]
        coin = self.report(*words)["checks"][0]
        error = math.sqrt(coin["estimate"] * (1 - coin["estimate"]) / 9999)
        self.assertAlmostEqual(coin["z"], (coin["estimate"] - 0.3) / error)
        self.assertAlmostEqual(coin["allowed"], 5 * error)
        self.assertEqual(self.succeed(*words, "--format=csv", "-o", "out").stdout, "")
        row = next(csv.DictReader((self.folder / "out").read_text().splitlines()))
        self.assertEqual({key: row[key] for key in coin}, {k: str(v) for k, v in coin.items()})
        shown = rf"bernoulli +{coin['estimate']:.7g} +0.3 +{re.escape(format(coin['z'], '+.2f'))} "
        self.assertRegex(self.succeed(*words).stdout, shown)

    def test_what_would_spoil_the_verdict_is_refused(self):
        self.refuse(2, "10,000 paths", "validate", "--paths=9999")
        self.refuse(2, "(?s)`stock`.* maths, rounding, ", "validate", "stock")
        for option in "--dt=1", "--tolerance=1", "--batch=book.csv", "--greeks=all":
            self.refuse(2, "splc (validate|run)", "validate", option)


class Device(SplcTest):
    def with_fault(self, fault, *words):
        done = splc(*QUICK, *words, "--format=json", env=faulty(fault))
        self.assertEqual(done.returncode, 1, done.stderr)
        report = json.loads(done.stdout)
        self.assertRegex(done.stderr, f"error: {report['misses']} of ")
        return report

    def test_a_sound_device_passes(self):
        report = self.report("validate", "--paths=1e5")
        self.assertEqual(report["misses"], 0)
        self.assertIn(report["device"], self.succeed("devices").stdout)
        self.assertEqual(self.report(*QUICK, "rounding", "rates")["precision"], "f64")
        self.assertRegex(report["driver"], r"\d")

    def test_the_interpreter_never_stands_in_unasked(self):
        bare = {"OCL_ICD_VENDORS": str(self.folder), "SPL_DEVICE": ""}
        self.refuse(3, "(?s)^error: there is no OpenCL device.*pocl-opencl-icd", *QUICK, env=bare)
        self.succeed(*QUICK, "rates", "--device=reference", env=bare)

    def test_the_table_shows_an_error_that_its_digits_hide(self):
        done = splc(*QUICK, "maths", env=faulty("drift"))
        error, allowed = re.search(r"maths +exp .* (\S+) +(\S+) +MISS", done.stdout).groups()
        self.assertGreater(abs(float(error)), float(allowed))

    def test_single_precision_passes(self):
        report = self.report("validate", "maths", "--precision=f32", "--lanes=1")
        self.assertEqual((report["precision"], report["lanes"]), ("f32", 1))

    def test_a_compiler_that_forgets_nan_is_caught(self):
        checks = self.with_fault("fast-maths", "nan")["checks"]
        self.assertIn(("failure", "miss"), [(each["kind"], each["verdict"]) for each in checks])

    def test_a_small_error_is_caught_where_the_value_is_exact(self):
        report = self.with_fault("drift", "maths", "rates")
        self.assertIn("exp", names_of(report, "miss"))
        self.assertIn("cirCap", names_of(report, "pass"))

    def test_one_wild_path_cannot_hide_in_its_own_error(self):
        self.assertIn("vasicekCap", names_of(self.with_fault("wild", "rates"), "miss"))


if __name__ == "__main__":
    if sys.argv[1:] == ["Device"]:
        exit_without_device()
    unittest.main()
