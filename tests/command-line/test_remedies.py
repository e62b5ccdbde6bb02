"""Drivers that round f32 loosely, or fold 0 * x, still give IEEE 754's results.

The test of Mesa runs if it is installed: on Debian, as mesa-opencl-icd.
"""

import json
import os
import unittest

from splc import SplcTest, exit_without_device, splc

STRANGE = {"LD_PRELOAD": os.environ["STRANGE_DRIVER"]}
MESA = {"RUSTICL_ENABLE": "llvmpipe", "SPL_DEVICE": "llvmpipe"}

# Each is 0 on every path.
IDENTITIES = r"""
main = do
  u <- uniform
  let n = 1 + floor (4096 * u)
      z = floor u
  return [ n / n - 1, 7 * n / n - 7, sqrt (n * n) - n, floor (3 * n / 3) - n
         , indicator (1 / (0 - z) < 0), indicator (1 / (-z + 0) < 0)
         , indicator (1 / mod (-n) n < 0) ]
"""
# Each element is NaN when `fault` is its index. The last two come to a 0 only in the driver.
LOSSES = r"""
main fault = do
  u <- uniform
  let x n = sqrt (if fault == n then -u else u)
      huge n = 1 / (if fault == n then floor u else 1)
  return [ 1 + 0 * x 0, 1 + 0 / x 1, 1 ^ x 2, x 3 ^ 0, huge 4 - huge 4, huge 5 * 0
         , sum (map (\k -> k * (if k == 0 then x 6 else u)) (range 5))
         , foldl (\total k -> total * (if k == 0 then x 7 else u) + u) 0 (range 5) ]
"""


class Remedies(SplcTest):
    def means_with(self, env, program, *words):
        report = self.report("run", self.write("p.spl", program), "--paths=5000", *words, env=env)
        return [output["mean"] for output in report["outputs"]]

    def test_loose_quotients_and_roots_are_corrected(self):
        self.assertEqual(
            self.means_with(STRANGE, IDENTITIES, "--precision=f32", "--lanes=1"), [0] * 7
        )

    def test_validation_catches_a_driver_that_only_claims_to_round(self):
        self.succeed("validate", "rounding", env=STRANGE)
        done = splc("validate", "rounding", "--format=json", env=STRANGE | {"BOASTS": "1"})
        verdicts = [check["verdict"] for check in json.loads(done.stdout)["checks"]]
        self.assertEqual((done.returncode, set(verdicts)), (1, {"miss"}))

    def test_the_normals_are_those_of_any_other_device(self):
        program = r"main = fmap (\z -> z * z) normal"
        (wanted,) = self.means_with({}, program, "--device=reference")
        (found,) = self.means_with(STRANGE, program)
        (uncorrected,) = self.means_with(STRANGE | {"BOASTS": "1"}, program)
        self.assertAlmostEqual(found, wanted, delta=1e-14)
        self.assertNotAlmostEqual(uncorrected, wanted, delta=1e-11)

    def test_mesa_keeps_every_nan_and_the_sign_of_zero(self):
        if splc("devices", env=MESA).returncode:
            self.skipTest("Mesa is not installed")
        self.assertEqual(self.means_with(MESA, IDENTITIES), [0] * 7)
        self.means_with(MESA, "main = uniform", "--lanes=2")
        self.means_with(MESA, LOSSES, "main", 9)
        for fault in range(8):
            self.refuse(1, "no finite result", "run", "p.spl", "main", fault, env=MESA)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
