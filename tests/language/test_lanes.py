"""A kernel full of vectors, built as a user's is, gives what the interpreter does."""

import unittest

from splc import ROOT, SplcTest, exit_without_device

RUN = "run", ROOT / "tests" / "command-line" / "vectors.spl", "--dt=1/8", "--paths=37"


class Lanes(SplcTest):
    def test_lanes_agree_with_the_interpreter(self):
        wanted = self.means(*RUN, "--device=reference")
        for options in [], ["--lanes=1"]:
            pairs = zip(self.means(*RUN, *options), wanted, strict=True)
            for place, (found, number) in enumerate(pairs):
                with self.subTest(options, place=place):
                    self.assertAlmostEqual(found, number, delta=1e-10 * max(1, abs(number)))


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
