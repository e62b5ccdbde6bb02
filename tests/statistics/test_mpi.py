#!/usr/bin/env python3
"""Three ranks on this machine."""

import json
import os
import re
import shutil
import subprocess
import unittest

from ranks import mpirun
from splc import SKIPPED, SPLC, SplcTest, exit_without_device, splc

MODEL = r"main k = fmap (\w -> (max 0 (w 1 - log k), average (w * w) 1)) brownian"
RUN = ["run", "model.spl", "--dt=0.5"]
INTERPRETED = [*RUN, "--device=reference"]


def timeless(text):
    return re.sub(r'"seconds": {.*?}', '"seconds": 0', text)


class Ranks(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("model.spl", MODEL)

    def mpirun(self, words, last=None, env=None):
        """`last` is the third rank's own command line."""
        return mpirun([words, words, last or words], self.folder, env)

    def assert_as_alone(self, *words, status=0):
        shared, alone = self.mpirun(words), splc(*words, cwd=self.folder)
        self.assertEqual((shared.returncode, alone.returncode), (status, status), shared.stderr)
        self.assertEqual(timeless(shared.stdout), timeless(alone.stdout))
        self.assertIn(alone.stderr, shared.stderr)

    def test_ranks_fit_the_same_rule(self):
        self.write(
            "rule.spl", r"main k = fmap (\w -> bermudan [1, 2] (w - k) (\t -> [w t])) brownian"
        )
        options = ["--device=reference", "--paths=5000", "--training-paths=5000", "--format=json"]
        self.assert_as_alone("run", "rule.spl", "k=0", *options)
        self.assert_as_alone("run", "rule.spl", "k=0", *options, "--paths=1e5", "--tolerance=0.004")
        book = self.write("book.csv", "k\n0\n1\n2\n")
        self.assert_as_alone("run", "rule.spl", f"--batch={book}", *options)

    def test_paths_give_the_same_digits(self):
        options = ["k=1", "--format=json", "--quantiles=0.01,0.999", "--bias"]
        self.assert_as_alone(*INTERPRETED, *options, "--rng=mrg32k3a", "--paths=20001")
        self.assert_as_alone(*INTERPRETED, *options, "--rng=sobol", "--tolerance=2e-4")
        self.assert_as_alone(*INTERPRETED, "k=1", "--antithetic", "--tolerance=1e-9", "--paths=7")
        self.assert_as_alone("eval", "6 * 7")

    def test_a_heavy_tail_gives_the_same_digits(self):
        model = r"fmap (\u -> u ^ (-1 / 1.7)) uniform"
        self.assert_as_alone("eval", model, "--device=reference", "--paths=20001", "--format=json")

    def test_ranks_choose_the_same_steps(self):
        model = r"fmap (\s -> max 0 (s (2 / 365) - 101)) (heston 100 0 0.01 8 0.05 2.5 (-0.75))"
        options = "--device=reference", "--paths=20001", "--bias", "--format=json"
        self.assert_as_alone("eval", model, *options)

    def test_a_device_gives_the_same_digits(self):
        self.assert_as_alone(*RUN, "k=1", "--format=json", "--quantiles=0.9", "--tolerance=0.002")

    def test_rows_keep_their_digits_places_and_errors(self):
        cells = [str(1 + row / 100) for row in range(1010)]
        cells[1], cells[3], cells[1006] = "-1", "", "-2"
        self.write("book.csv", "id,k\n" + "".join(f"{i},{k}\n" for i, k in enumerate(cells)))
        words = ["--batch=book.csv", "--paths=64", "--quantiles=0.5"]
        self.assert_as_alone(*INTERPRETED, *words, status=1)

    def test_a_warning_from_any_rank_is_shown(self):
        self.write("model.spl", r"main k = fmap (\z -> k * z) normal")
        self.write("book.csv", "k\n1\n1000\n1\n2000\n1\n3000\n")
        self.assert_as_alone(*INTERPRETED, "--batch=book.csv", "--paths=1e3", "--tolerance=1")

    def test_ranks_take_the_devices_in_turn(self):
        env = {"POCL_DEVICES": "pthread basic"}
        if splc("devices", env=env).stdout.count(" cpu ") != 2:
            self.skipTest("needs PoCL alone")
        self.write("book.csv", "k\n1\n2\n3\n")
        words = [*RUN, "--batch=book.csv", "--paths=64", "--format=json", "--device=cpu"]
        lines = self.mpirun(words, env=env).stdout.splitlines()
        first, second, third = (json.loads(line)["device"] for line in lines)
        self.assertNotEqual(first, second)
        self.assertEqual(first, third)

    def assert_fails(self, done, status, pattern):
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertRegex(done.stderr, pattern)

    def least_uniform(self, paths, seed):
        words = ["eval", "uniform", "--device=reference", "--quantiles=1e-9"]
        (output,) = self.report(*words, "--paths", paths, "--seed", seed)["outputs"]
        return output["quantiles"][0]["value"]

    def test_a_failing_rank_fails_the_run(self):
        # Only a path of the third rank may fall below k.
        least = self.least_uniform
        seed = next(seed for seed in range(100) if least(3072, seed) < least(2048, seed))
        self.write("model.spl", r"main k = fmap (\u -> sqrt (u - k)) uniform")
        words = [*INTERPRETED, "--paths=3072", f"--seed={seed}", f"k={least(2048, seed)}"]
        done = self.mpirun([*words, "-o", "price.txt"])
        self.assert_fails(done, 1, r"rank 2 of 3 failed:\n.*error: .*sqrt .* is NaN")
        self.assertEqual(os.listdir(self.folder), ["model.spl"])

    def test_ranks_must_run_the_same_job(self):
        words = [*INTERPRETED, "--paths=5000"]
        self.assert_fails(self.mpirun([*words, "k=1"], [*words, "k=2"]), 2, "another job")

    def test_a_batch_needs_the_same_job_and_numbers(self):
        model = r"main k = fmap (\z -> k + z) normal"
        self.write("model.spl", model)
        self.write("other.spl", model.replace("+", "-"))
        self.write("book.csv", "k\nx\nx\nx\n")
        words = [*INTERPRETED, "--paths=8", "--batch=book.csv", "--map=k=x:1"]
        for word, other, status, pattern in [
            ("model.spl", "other.spl", 2, "another job"),
            ("--map=k=x:1", "--map=k=x:2", 1, "not as rank 0 reads it"),
        ]:
            last = [other if each == word else each for each in words]
            self.assert_fails(self.mpirun(words, last), status, pattern)

    def test_greeks_give_the_same_digits(self):
        options = [*INTERPRETED, "--greeks=k,k:k", "--paths=5000"]
        self.assert_as_alone(*options, "k=1", "--format=json")
        self.write("book.csv", "k\n1\n2\n0.5\n3\n")
        self.assert_as_alone(*options, "--batch=book.csv")

    def test_splc_alone_says_what_it_lacks(self):
        copy = shutil.copy(SPLC, self.folder)
        done = subprocess.run([copy, "eval", "1", "--mpi"], capture_output=True, text=True)
        self.assert_fails(done, 2, "`--mpi` needs .*splc-mpi")


if __name__ == "__main__":
    exit_without_device()
    if not shutil.which("mpirun"):
        print("there is no mpirun")
        raise SystemExit(SKIPPED)
    unittest.main()
