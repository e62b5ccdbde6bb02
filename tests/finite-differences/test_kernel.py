"""The mesh's kernel gives the host's very digits. `--lanes` sends even small meshes to it."""

import unittest

from splc import SplcTest, exit_without_device

PROGRAM = """
rising = localVol 100 0 (\\t _ -> 0.2 + t / 9)
asian = fmap (\\s -> max 0 (mean (map s (schedule 3 1)) - 100)) rising
stochastic = fmap (\\s -> max 0 (100 - s 0.2)) (heston 100 3% 0.04 1.5 0.04 0.3 (-0.7))
three = do
  w <- correlatedBrownian [[1, 0.6, 0.5], [0.6, 1, 0.4], [0.5, 0.4, 1]]
  return (exp (dot [0.1, 0.2, 0.3] (w 1)) + sin (w 1)[0])
"""


class Kernel(SplcTest):
    def test_same_digits(self):
        self.write("p.spl", PROGRAM)
        for entry, scheme, lanes in [
            ("asian", "adi", 1),
            ("asian", "adi", 16),
            ("stochastic", "adi", 1),
            ("stochastic", "explicit", 8),
            ("three", "adi", 32),
            ("three", "explicit", 32),
        ]:
            with self.subTest(entry=entry, scheme=scheme, lanes=lanes):
                words = "run", "p.spl", entry, "--method=pde", f"--scheme={scheme}", "--tolerance=1"
                kernel = self.report(*words, f"--lanes={lanes}")
                self.assertNotEqual(kernel["device"], "reference")
                host = self.report(*words, "--device=reference")
                self.assertEqual(kernel["outputs"], host["outputs"])


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
