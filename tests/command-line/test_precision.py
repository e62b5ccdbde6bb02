"""Single precision: the same prices and dates as in double, or else a clear error."""

import json
import os
import re
import subprocess
import unittest

from splc import ROOT, SplcTest, exit_without_device

PROGRAM = r"""
call p = max 0 (p 1 - 100)
bond r = exp (-integral r 1)

models = do
  plain <- underlying 100 5% 20%
  stochastic <- heston 100 5% 0.04 1.5 0.04 0.5 (-0.7)
  jumping <- merton 100 5% 20% 1 (-0.1) 0.15
  clocked <- varianceGamma 100 5% 20% 0.3 (-0.15)
  skewed <- localVol 100 5% (\_ spot -> 0.2 * sqrt (100 / spot))
  gaussian <- vasicek 3% 0.5 5% 1%
  root <- cir 3% 0.5 5% 0.1
  fitted <- hullWhite [1, 5] [0.97, 0.8] 0.1 1%
  w <- correlatedBrownian [[1, 0.5], [0.5, 1]]
  return ( map call [average plain, stochastic, jumping, clocked, skewed]
         , map bond [gaussian, root, fitted], exp (sum (w 1)), survival w[0] 1 1 1 )

samples size = do
  count <- poisson size
  x <- gamma size 1
  u <- uniform
  return (count / size, x / size, normalQuantile u ^ 2, normalCdf (normalQuantile (0 * u)))

-- Each output counts misses of a random one of the n grid points up to t.
dates n t = do
  steps <- withTimes (schedule n t) $ iterate 0 (\k _ _ -> fmap (\z -> k + 1 + 0 * z) normal)
  u <- uniform
  let k = 1 + floor (u * n)
      computed = k * t / n
      stored = firstTime (steps >= k) t
      meetings date = scanTimed steps 0 (\count _ now _ -> count + indicator (now == date)) t
  lag <- iterate 0 (\x now dt -> return (x + abs (steps now - steps (now - dt + 0 * u) - 1)))
  return $ abs [ steps computed - k, steps stored - k, steps (computed - t / n) - (k - 1), lag t
               , meetings computed - 1, meetings stored - 1, meetings (0.2 * t) - 1 ]

line offset slope = fmap (\u -> offset + slope * u) uniform
"""
SINGLE = "--precision=f32"


class Single(SplcTest):
    def words(self, *words):
        return "run", self.write("p.spl", PROGRAM), *words

    def test_the_models_give_the_prices_of_double_precision(self):
        words = self.words("models", "--paths=10000")
        # The interpreter works in double precision, and has no kernel to build.
        wanted, found = self.means(*words, "--device=reference"), self.means(*words, SINGLE)
        self.assertNotEqual(found, wanted)
        for got, want in zip(found, wanted, strict=True):
            self.assertAlmostEqual(got / want, 1, delta=1e-4)

    def test_rejection_loops_end_at_any_size(self):
        for size in 0.01, 3, 50, 1e7, 1e15, 1e30:
            outputs = self.report(*self.words("samples", size, "--paths=50000", SINGLE))["outputs"]
            for output, want in zip(outputs, [1, 1, 1, 0], strict=True):
                delta = 4.5 * output["stderr"] + 1e-6
                self.assertAlmostEqual(output["mean"], want, delta=delta, msg=(size, output))
        self.refuse(1, "f32", *self.words("samples", 1e39, "--paths=100", SINGLE))

    def test_no_date_is_lost(self):
        for steps, years in (365, 1), (3650, 10), (360, 30):
            words = self.words("dates", steps, years, f"--dt={years}/{steps}", "--paths=500")
            self.assertEqual(self.means(*words, SINGLE), [0] * 7)

    def test_statistics_keep_more_digits_than_a_path(self):
        (output,) = self.report(*self.words("line", 1000, 1, "--paths=1e8", SINGLE))["outputs"]
        self.assertAlmostEqual(output["mean"], 1000.5, delta=4.5 * output["stderr"])
        self.assertAlmostEqual(output["stddev"], 12**-0.5, delta=1e-4)

    def test_overflow_is_an_error(self):
        self.refuse(1, "(?s)no finite result.*f64", *self.words("line", 0, 1e39, SINGLE))
        self.refuse(1, "variance is infinite in single", *self.words("line", 0, 1e25, SINGLE))

    def test_a_device_without_double_precision_gets_single_and_a_note(self):
        mock = {"LD_PRELOAD": os.environ["WITHOUT_F64"]}
        words = self.words("line", 0, 1, "--paths=1000")
        done = self.succeed(*words, "--format=json", env=mock)
        self.assertRegex(done.stderr, "^note: .*no double precision.*f32")
        self.assertEqual(json.loads(done.stdout)["precision"], "f32")
        self.assertEqual(self.succeed(*words, SINGLE, env=mock).stderr, "")
        self.refuse(3, "no double precision", *words, "--precision=f64", env=mock)

    def test_a_kernel_holds_no_double(self):
        programs = self.words("models")[1:], [ROOT / "tests" / "command-line" / "varied.spl"]
        for program in programs:
            for lanes in 1, 16:
                source = self.succeed("emit", *program, SINGLE, f"--lanes={lanes}").stdout
                code = subprocess.check_output(["cc", "-E", "-P", "-"], input=source, text=True)
                numbers = re.findall(r"\b\d(?:[ep][-+]|[\w.])*", code)
                reals = [n for n in numbers if re.search(r"\.|p|^\d+e", n)]
                self.assertTrue(reals)
                self.assertEqual([n for n in reals if n[-1] not in "fF"], [])
                self.assertNotRegex(code, "double|fp64")


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
