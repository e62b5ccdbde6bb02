"""What each generator does to whole programs. `Device` needs OpenCL, and `Interpreter` does not."""

import math
import sys
import unittest
from decimal import Decimal

import cases
from splc import ROOT, SplcTest, exit_without_device, splc

VARIED = ROOT / "tests" / "command-line" / "varied.spl"
WAYS = [["--rng=sobol"], ["--rng=mrg32k3a"], ["--antithetic"]]
# L'Ecuyer's first six uniforms, from the state whose words are all 12345.
MRG32K3A = [
    0.12701112204657714,
    0.3185275653967945,
    0.3091860155832701,
    0.8258468629271136,
    0.2216299157820229,
    0.5333953879182788,
]
# The mean of a sum of lognormals is known, and it depends on every factor's whole path.
BASKET = r"""do
  w <- correlatedBrownian (map (\i -> if range 6 == i then 1 else 0.5) (range 6))
  return (mean (map (\t -> mean (exp (0.2 * w t - 0.02 * t))) (schedule 20 1 ^ 2)))"""


class Interpreter(SplcTest):
    def estimate(self, *words):
        return self.report(*words)["outputs"][0]

    def test_the_examples_keep_their_prices(self):
        # A filter refuses Sobol points and pairs.
        paths = [path for path in ROOT.glob("examples/*.spl") if "filtered" not in path.read_text()]
        for run in (run for path in paths for run in cases.read_runs(path)):
            for way in WAYS:
                self.folder = run.path.parent
                outputs = self.report(*run.words, *way, "--paths=4096")["outputs"]
                for name, value, *words in run.demanded("expect"):
                    # So few paths cannot place a quantile.
                    if "@" in name:
                        continue
                    (output,) = (output for output in outputs if output["name"] == name)
                    # Mirroring can make an output exact, so the reference's rounding shows.
                    rounding = 0.5 * 10 ** Decimal(value).as_tuple().exponent
                    bias = cases.read_bounds(words).get("tol=", 0)
                    bounds = {"tol=": bias + rounding, "stderr<": math.inf}
                    faults = list(cases.output_faults(output, float(value), bounds, 1))
                    self.assertEqual(faults, [], (run.words, way, name))

    def test_paths_draw_mrg32k3a_in_sequence(self):
        for expression, length in ("draws 2 uniform", 2), ("draws 6 uniform", 6):
            paths = len(MRG32K3A) // length
            found = self.means("eval", expression, "--rng=mrg32k3a", "--seed=0", "--paths", paths)
            for i, mean in enumerate(found):
                self.assertAlmostEqual(mean, sum(MRG32K3A[i::length]) / paths, delta=1e-15)

    def test_sobol_serves_vector_states_on_uneven_grids(self):
        plain, sobol = (
            self.estimate("eval", BASKET, "--paths=8192", f"--rng={rng}")
            for rng in ("mwc64x", "sobol")
        )
        self.assertLess(sobol["stderr"], plain["stderr"] / 10)
        self.assertAlmostEqual(sobol["mean"], 1, delta=4.5 * sobol["stderr"])

    def test_steps_past_the_table_of_dimensions_still_move(self):
        squares = r"fmap (\w -> scanTimed w 0 (\q x t dt -> q + (x - w (t - dt))^2) 1) brownian"
        output = self.estimate("eval", squares, "--rng=sobol", "--dt=1/10000", "--paths=512")
        self.assertAlmostEqual(output["mean"], 1, delta=4.5 * output["stderr"])
        self.assertAlmostEqual(output["stddev"], math.sqrt(2 / 10000), delta=0.002)

    def test_a_replayed_trace_is_the_same_path(self):
        replay = (
            r"fmap (\w -> let top = runningMax w 1 in w (firstTime (w == top) 1) - top) brownian"
        )
        for way in WAYS:
            output = self.estimate("eval", replay, *way, "--dt=1/50", "--paths=256")
            self.assertEqual((output["mean"], output["stddev"]), (0, 0))

    def test_paths_that_share_a_pair_of_normals_are_independent(self):
        """Over seeds, the mean of 64 of them has the variance 1/64."""
        script = "".join(f":set seed {seed}\nnormal\n" for seed in range(400))
        printed = splc("repl", "--paths=64", "--device=reference", typed=script).stdout
        means = [float(line.split()[0]) for line in printed.splitlines() if "±" in line]
        self.assertEqual(len(means), 400)
        variance = sum(64 * mean**2 for mean in means) / len(means)
        self.assertAlmostEqual(variance, 1, delta=4 * math.sqrt(2 / 400))

    def test_a_mirrored_path_mirrors_every_draw(self):
        both = "do { u <- uniform; w <- brownian; return (u - 0.5, average w 1) }"
        for rng in "mwc64x", "mrg32k3a", "sobol":
            for output in self.report("eval", both, "--antithetic", "--rng", rng, "--paths=2")[
                "outputs"
            ]:
                self.assertAlmostEqual(output["mean"], 0, delta=1e-15)
                self.assertGreater(output["stddev"], 0)


class Device(SplcTest):
    def test_kernels_agree_with_the_interpreter(self):
        for lanes, *way in [
            ("--lanes=16", "--rng=sobol", "--antithetic"),
            ("--lanes=1", "--rng=sobol"),
            ("--lanes=4", "--rng=mrg32k3a"),
            ("--lanes=1", "--rng=mrg32k3a", "--antithetic"),
        ]:
            words = ["run", VARIED, "--dt=1/7", "--paths=3002", *way]
            wanted = self.means(*words, "--device=reference")
            for found, mean in zip(self.means(*words, lanes), wanted, strict=True):
                self.assertAlmostEqual(found, mean, delta=1e-10 * max(1, abs(mean)), msg=way)

    def test_short_paths_agree_with_the_interpreter(self):
        """Kernels draw one normal, or two, in ways of their own."""
        program = self.write("short.spl", "main n = fmap (\\w -> exp (w 1) + w n) brownian\n")
        for way in ["--lanes=32"], ["--lanes=16", "--antithetic"], ["--lanes=1", "--antithetic"]:
            for second_date in 1, 2:
                words = ["run", program, "main", second_date, "--paths=1338", *way]
                wanted = self.means(*words, "--device=reference")
                self.assertAlmostEqual(self.means(*words)[0], wanted[0], delta=1e-12, msg=words)


if __name__ == "__main__":
    if "Device" in sys.argv:
        exit_without_device()
    unittest.main()
