"""A GPU's way through a run gives the interpreter's digits, though it reads back little."""

import unittest

from card import MockTest
from splc import ROOT, exit_without_device

MIXED = ["run", ROOT / "tests/gpu/mixed.spl", "main", 100, 0.3, "--dt=1/2"]
UNIFORM = ["eval", r"\k -> fmap (\u -> log (u - k)) uniform"]


class Digits(MockTest):
    def assert_same(self, *words):
        wanted = self.report(*words, "--device=reference")["outputs"]
        self.assertEqual(self.report(*words, env=self.mock())["outputs"], wanted)

    def test_fits_replicates_quantiles_and_differences(self):
        options = ["--rng=sobol", "--quantiles=0.1,0.99", "--greeks=s", "--greek-method=bump"]
        self.assert_same(*MIXED, "--paths=40002", "--training-paths=16384", *options)

    def test_a_long_run_with_quantiles(self):
        paths = 2**22
        self.assert_same(*UNIFORM, 0, f"--paths={paths}", "--quantiles=0.5")
        # The sketch has a fixed size, of which this is the most.
        self.assertLess(self.bytes_read(), 2**21 + paths / 100)

    def test_a_book_of_short_rows(self):
        book = self.write("book.csv", "k\n" + "".join(f"{-k}\n" for k in range(20)))
        words = [*UNIFORM, f"--batch={book}", "--paths=9001", "--antithetic"]
        wanted = self.succeed(*words, "--device=reference").stdout
        self.assertEqual(self.succeed(*words, env=self.mock()).stdout, wanted)
        self.assertLess(self.bytes_read(), 20 * 9001 / 2)

    def test_a_tolerance_stops_at_the_same_path(self):
        self.assert_same(*UNIFORM, 0, "--tolerance=2e-3")

    def test_both_blame_the_same_paths_for_a_nan(self):
        words = [*UNIFORM, 1e-6, "--paths=4e6"]
        wanted = self.refuse(1, "NaN", *words, "--device=reference").stderr
        self.assertEqual(self.refuse(1, "NaN", *words, env=self.mock()).stderr, wanted)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
