"""A filter's digits, whoever does the work."""

import json
import os
import unittest

from card import MockTest
from ranks import mpirun
from splc import ROOT, exit_without_device, splc

LEVEL = ROOT / "tests/filter/level.spl"
STEPPED = r"fmap (\f -> f.last) (filtered [0.15] [1] (\x y -> -x * y) (localVol 1 0 (\_ _ -> 1)))"
TURNING = [-1] * 20 + [1] * 5
CLASSES = ["run", ROOT / "tests/filter/classes.spl", "regime", 0.5, 0.02, 0, TURNING, "--dt=1"]
RUN = ["run", LEVEL, "main", "[0.5, 1, 1, 3]", "[0.2, missing, -0.4, 1.1]", "--paths=65536"]


def results(report):
    return report["outputs"], report["filter"]


class Sharing(MockTest):
    def test_bisection_on_a_gpu_finds_the_ancestors_of_a_merge(self):
        words = [*RUN, 1, 0.5, "--lanes=1"]
        wanted = results(self.report(*words))
        self.assertEqual(results(self.report(*words, env=self.mock())), wanted)

    def test_a_device_takes_the_ancestors_that_keep_classes_alive(self):
        words = [*CLASSES, "--paths=32768"]
        wanted = results(self.report(*words, "--device=reference"))
        self.assertEqual(results(self.report(*words, "--lanes=1", env=self.mock())), wanted)

    def test_the_host_resamples_for_a_gpu_without_f64(self):
        words, variables = [*RUN, 1, 0.5, "--device=gpu", "--precision=f32"], self.mock()
        variables["LD_PRELOAD"] += " " + os.environ["WITHOUT_F64"]
        found = self.report(*words, env=variables)["outputs"]
        for own, wanted in zip(found, self.report(*RUN, 1, 0.5)["outputs"], strict=True):
            self.assertAlmostEqual(own["mean"], wanted["mean"], delta=6 * wanted["stderr"])

    def test_each_row_of_a_batch_has_its_own_filter(self):
        book = self.write("book.csv", "noise\n0.5\n1e-4\n2\n")
        done = splc(*RUN, 1, f"--batch={book}", "--format=json", cwd=self.folder)
        rows = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertRegex(str(rows[1]["error"]), "effective.*time 0.5|time 0.5.*effective")
        self.assertEqual(results(rows[2]), results(self.report(*RUN, 1, 2)))

    @unittest.skipUnless(os.environ.get("HAS_MPI") == "true", "there is no MPI")
    def test_ranks_share_the_islands(self):
        level = [*map(str, RUN), "1", "0.5", "--quantiles=0.1"]
        skewed = ["eval", STEPPED, "--paths=32768", "--device=reference"]
        classes = [*map(str, CLASSES), "--paths=32768", "--device=reference"]
        for words in level, skewed, classes:
            shared = mpirun([[*words, "--format=json"]] * 2, self.folder)
            self.assertEqual(results(json.loads(shared.stdout)), results(self.report(*words)))


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
