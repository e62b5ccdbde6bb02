"""The scalar kernel, under Oclgrind's checks for races and bad accesses."""

import json
import shutil
import subprocess
import sys
import unittest

from splc import ROOT, SKIPPED, SPLC, SplcTest

ASIAN = ROOT / "examples" / "asian.spl"
VARIED = ROOT / "tests" / "command-line" / "varied.spl"
VECTORS = ROOT / "tests" / "command-line" / "vectors.spl"


def pricing(program, paths):
    return ["run", program, f"--paths={paths}", "--dt=1/2", "--lanes=1", "--format=json"]


def under_oclgrind(words, *options):
    checks = ["--data-races", "--uniform-writes", "--check-api", "--max-errors", "3"]
    command = ["oclgrind", *checks, *options, SPLC, *words, "--device=oclgrind"]
    return subprocess.run(command, capture_output=True, text=True)


class Races(SplcTest):
    def assert_faultless(self, words):
        done = under_oclgrind(words)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        wanted = self.means(*words, "--device=reference")
        for output, mean in zip(json.loads(done.stdout)["outputs"], wanted, strict=True):
            self.assertAlmostEqual(output["mean"], mean, delta=1e-10 * abs(mean))

    def test_two_work_groups(self):
        self.assert_faultless(pricing(ASIAN, 1100))

    def test_many_outputs_and_idle_work_items(self):
        self.assert_faultless(pricing(VARIED, 20))

    def test_private_and_scratch_tables(self):
        self.assert_faultless(pricing(VECTORS, 3))

    def test_the_routines_that_reduce(self):
        outputs = "fmap (\\u -> map (\\i -> u + i) (range 33)) uniform"
        self.assert_faultless(["eval", outputs, "--paths=4096", "--antithetic", "--format=json"])

    def test_work_items_that_write_to_one_place_are_caught(self):
        done = under_oclgrind(pricing(ASIAN, 20), "--build-options", "-Dget_global_id(axis)=0")
        self.assertIn("data race", done.stderr)


if __name__ == "__main__":
    if not shutil.which("oclgrind"):
        print("Oclgrind is not installed")
        sys.exit(SKIPPED)
    unittest.main()
