"""Formats, -o, notes and messages."""

import csv
import json
import math
import os
import re
import resource
import subprocess
import unittest

from splc import SPLC, SplcTest

PAIR = ["eval", r"fmap (\w -> {level = w 1, up = w 1 > 0}) brownian", "--paths=1000", "--dt=1/4"]


class Formats(SplcTest):
    def test_json_has_the_promised_keys(self):
        report = self.report(*PAIR)
        wanted = {"format": 1, "paths": 1000, "dt": 0.25, "steps": 4, "seed": 1, "rng": "mwc64x"}
        wanted |= {"precision": "f64", "device": "reference"}
        self.assertEqual({key: report[key] for key in wanted}, wanted)
        self.assertEqual(set(report["seconds"]), {"compile", "run"})
        self.assertEqual([output["name"] for output in report["outputs"]], ["level", "up"])

    def test_the_deviation_is_the_sample_one(self):
        up = self.report(*PAIR)["outputs"][1]
        stddev = math.sqrt(up["mean"] * (1 - up["mean"]) * 1000 / 999)
        self.assertAlmostEqual(up["stddev"], stddev, places=13)
        self.assertAlmostEqual(up["stderr"], stddev / math.sqrt(1000), places=13)

    def test_a_plain_entry_is_exact(self):
        report = self.report("eval", "0.1 + 0.2", "--dt=inf")
        exact = {"name": "value", "mean": 0.1 + 0.2, "stddev": 0, "stderr": 0}
        self.assertEqual((report["outputs"], report["dt"]), ([exact], None))
        self.assertEqual(self.succeed("eval", "1 / 4").stdout, "0.25\n")

    def test_csv_holds_the_digits_of_json(self):
        (row,) = csv.DictReader(self.succeed(*PAIR, "--format=csv").stdout.splitlines())
        for output in self.report(*PAIR)["outputs"]:
            for suffix, key in ("", "mean"), ("_stddev", "stddev"), ("_stderr", "stderr"):
                self.assertEqual(float(row[output["name"] + suffix]), output[key])

    def test_text_starts_with_the_mean_and_says_how_far_to_trust_it(self):
        words = ["eval", "uniform", "--paths=10000"]
        (output,) = self.report(*words)["outputs"]
        match = re.fullmatch(
            r"(\S+) ± (\S+)\nstandard error (\S+), 95% interval \[(\S+), (\S+)\], 10,000 paths\n",
            self.succeed(*words).stdout,
        )
        mean, error = output["mean"], output["stderr"]
        wanted = [mean, output["stddev"], error, mean - 1.96 * error, mean + 1.96 * error]
        for shown, exact in zip(match.groups(), wanted, strict=True):
            self.assertAlmostEqual(float(shown), exact, delta=error / 20)

    def test_japanese_names_line_up(self):
        done = self.succeed("eval", "{価格 = 1, abcdef = 2, デルタ値 = 3}")
        self.assertEqual(done.stdout.splitlines(), ["価格      1", "abcdef    2", "デルタ値  3"])

    def test_several_outputs_make_a_table(self):
        self.assertRegex(self.succeed(*PAIR).stdout, r"\nlevel +\S+ ± .*\nup +\S+ ± ")


class OutputFile(SplcTest):
    def assert_untouched(self):
        self.assertEqual(os.listdir(self.folder), ["out"])
        self.assertEqual((self.folder / "out").read_text(), "earlier")

    def test_the_result_goes_there_alone(self):
        self.write("out", "earlier")
        self.assertEqual(self.succeed("eval", "2", "--format=json", "-o", "out").stdout, "")
        self.assertEqual(json.loads((self.folder / "out").read_text())["outputs"][0]["mean"], 2)
        self.assertEqual(os.listdir(self.folder), ["out"])

    def test_a_failed_run_leaves_the_file_as_it_was(self):
        self.refuse(1, "NaN", "eval", "0 / 0", "-o", self.write("out", "earlier"))
        self.assert_untouched()

    def test_a_failed_write_leaves_the_file_as_it_was(self):
        done = subprocess.run(
            [SPLC, *PAIR, "-o", self.write("out", "earlier")],
            cwd=self.folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16)),
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write out", done.stderr)
        self.assert_untouched()

    def test_a_reader_that_leaves_early_gets_no_message(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        words = [SPLC, "plot", self.write("p.spl", "main = brownian")]
        done = subprocess.run(words, cwd=self.folder, stdout=writer, stderr=subprocess.PIPE)
        self.assertEqual((done.returncode, done.stderr), (1, b""))

    def test_an_impossible_place_is_refused(self):
        self.refuse(2, "cannot write", "eval", "1", "-o", "absent/out")
        self.refuse(2, "overwrite", "run", self.write("p.spl", "main = 1"), "-o", "./p.spl")


class Messages(SplcTest):
    def test_an_error_has_a_place_an_excerpt_and_a_hint(self):
        done = self.refuse(
            1, "sqrtt", "run", self.write("p.spl", "-- A slip.\nmain = 1 + sqrtt 2\n")
        )
        self.assertEqual(
            done.stderr,
            "p.spl:2:12: error: `sqrtt` is not defined\n"
            "  main = 1 + sqrtt 2\n"
            "             ^^^^^\n"
            "hint: did you mean `sqrt`?\n",
        )

    def test_a_nan_is_counted_and_traced_to_its_birth(self):
        program = "main = do\n  u <- uniform\n  let x = log (u - 0.25)\n  return (max 0 x)\n"
        (share,) = self.means("eval", r"fmap (\u -> u < 0.25) uniform", "--paths=1000")
        pattern = rf"^p.spl:3:11: error: {round(share * 1000)} of 1,000 paths.*log \(-0\.\d+\)"
        self.refuse(1, pattern, "run", self.write("p.spl", program), "--paths=1000")

    def test_zero_on_every_path_gets_a_note(self):
        done = self.succeed("eval", r"fmap (\z -> z > 100) normal", "--paths=100")
        self.assertRegex(done.stderr, "^note: .*zero on every path")
        self.assertEqual(self.succeed("eval", "0").stderr, "")

    def test_a_step_longer_than_a_scan_gets_a_note(self):
        words = ["eval", r"fmap (\w -> average w 1) brownian", "--paths=100"]
        self.assertRegex(self.succeed(*words, "--dt=252").stderr, "(?s)^note: .*1/252")
        self.assertEqual(self.succeed(*words, "--dt=inf").stderr, "")
        self.assertEqual(self.succeed(*words, "--dt=1").stderr, "")


if __name__ == "__main__":
    unittest.main()
