"""`--method` and `--scheme` beside the other ways in which splc is used."""

import csv
import json
import math
import os
import resource
import signal
import subprocess
import time
import unittest

from splc import HANG_SECONDS, SPLC, SplcTest, splc

PROGRAM = """
call s v = fmap (\\stock -> exp (-3%) * max 0 (stock 1 - 105)) (underlying s 3% v)
formula x = 2 * x
euler = do
  x <- iterate 1 (\\x _ dt -> fmap (\\z -> x + x * dt + 0.1 * x * sqrt dt * z) normal)
  return (x 1)
put = do
  s <- underlying 36 6% 20%
  return $ bermudan (schedule 10 1) (\\t -> exp (-6% * t) * max 0 (40 - s t)) (\\_ -> [])
knockOut s = fmap (\\x -> if ever (x >= 130) 1 then 0 else 1) (underlying s 0 20%)
steep s = fmap (\\x -> normalCdf ((x 1 - 103) / 0.02)) (underlying s 3% 20%)
band q = do
  x <- underlying 100 3% 20%
  return $ 100 + q * (normalCdf ((x 1 - 110) / 0.02) - normalCdf ((x 1 - 110.1) / 0.02))
stub v = fmap (\\x -> blackScholesCall (x 5) 107 3% v (1 / 365)) (underlying 100 3% 25%)
worst = do
  ws <- draws 3 brownian
  return $ map (\\k -> ever (\\t -> minimum (map (\\w -> w t) ws) < -k) 1) (1 + range 6 / 10)
"""
CALL, DELTA = 9.1217995, 0.51987479  # by Black and Scholes's formula, at 100 and 25%


class Options(SplcTest):
    def setUp(self):
        super().setUp()
        self.run_file = "run", self.write("p.spl", PROGRAM)
        self.call = *self.run_file, "call", 100, "25%", "--method=pde"

    def test_json_states_the_error_and_the_mesh(self):
        report = self.report(*self.call, "--greeks=s")
        output, greek = report["outputs"][0], report["outputs"][0]["greeks"][0]
        self.assertEqual((report["method"], output["stderr"], greek["stderr"]), ("pde", 0, 0))
        self.assertEqual(report["mesh"], str(report["nodes"]))
        self.assertGreater(report["steps"], 0)
        self.assertLess(output["error"], 1e-5 * CALL)
        self.assertAlmostEqual(output["mean"], CALL, delta=3 * output["error"])
        self.assertAlmostEqual(greek["mean"], DELTA, delta=3 * greek["error"])

    def test_the_tolerance_sets_the_mesh(self):
        report = self.report(*self.call, "--tolerance=1e-6")
        self.assertLess(report["outputs"][0]["error"], 1e-6)
        self.assertGreater(report["nodes"], self.report(*self.call)["nodes"])
        done = self.succeed(*self.call, "--tolerance=1e-14")
        self.assertIn("over the tolerance", done.stderr)
        self.assertIn("tolerance not met", done.stdout)

    def test_options_about_paths_are_refused(self):
        for option in "paths=9", "seed=2", "rng=sobol", "antithetic", "bias", "precision=f32":
            with self.subTest(option):
                self.refuse(2, "about paths", *self.call, f"--{option}")
        self.refuse(2, "about finite differences", *self.call[:-1], "--scheme=explicit")

    def test_a_curve_is_drawn_but_no_paths(self):
        words = "p.spl", "call", "v=25%", "--method=pde"
        done = self.succeed("plot", *words, "--against=s=[100,110]", "--format=csv")
        rows = list(csv.DictReader(done.stdout.splitlines()))
        self.assertEqual(list(rows[0]), ["s", "value"])
        self.assertAlmostEqual(float(rows[0]["value"]), CALL, delta=1e-5 * CALL)
        self.refuse(2, "one method", "plot", *words, "--method=both", "--against=s=[100,110]")
        for command in "plot", "sample":
            self.refuse(2, "have no paths", command, *words, "s=100")

    def test_a_formula_is_just_computed(self):
        self.assertEqual(self.means(*self.run_file, "formula", 4, "--method=pde"), [8])

    def test_a_row_that_fails_leaves_the_others(self):
        self.write("rows.csv", "s,v\n100,0.25\n100,-1\n100,0.25\n")
        for method, column in ("pde", "value"), ("both", "value_pde"):
            words = *self.run_file, "call", "--batch=rows.csv", f"--method={method}"
            done = splc(*words, *["--paths=1000"] * (method == "both"), cwd=self.folder)
            self.assertIn("`volatility` cannot be -1", done.stdout + done.stderr)
            values = [row[column] for row in csv.DictReader(done.stdout.splitlines())]
            self.assertEqual((values[1], values[2]), ("", values[0]))
            self.assertAlmostEqual(float(values[0]), CALL, delta=1e-4)

    def test_the_prompt(self):
        done = splc(
            "repl", "p.spl", cwd=self.folder, typed=":set method pde\ncall 100 25%\n1 + 1\n"
        )
        self.assertRegex(
            done.stdout, r"9\.121[78]\d*\nerror .* finite differences on .*\n(.*\n)*2\n"
        )

    def test_a_bump_stays_on_its_side_of_a_barrier(self):
        words = *self.run_file, "knockOut", "--method=pde", "--dt=1/4", "--tolerance=1e-7"
        greek = self.report(*words, 129.5, "--greeks=s")["outputs"][0]["greeks"][0]
        low, high = (self.means(*words, s)[0] for s in (129.3, 129.7))
        self.assertLess(2 * greek["bump"], 0.5)
        self.assertAlmostEqual(greek["mean"], (high - low) / 0.4, delta=3e-6)

    def test_a_bump_does_not_shrink_between_the_nodes(self):
        report = self.report(*self.run_file, "steep", 100, "--method=pde", "--greeks=s:s")
        gamma = report["outputs"][0]["greeks"][0]
        # That of a digital, by Black and Scholes's formula.
        self.assertAlmostEqual(gamma["mean"], -1.014e-4, delta=3 * gamma["error"])

    def test_a_greek_feels_a_band_that_the_price_can_neglect(self):
        report = self.report(*self.run_file, "band", 1, "--method=pde", "--greeks=q")
        slope = report["outputs"][0]["greeks"][0]
        # The lognormal chance of the band.
        self.assertAlmostEqual(slope["mean"], 0.0016533, delta=3 * slope["error"])

    def test_a_greek_by_the_width_of_a_rounded_kink(self):
        report = self.report(*self.run_file, "stub", "5%", "--method=pde", "--greeks=v")
        vega = report["outputs"][0]["greeks"][0]
        # By Black's formula, on the variance of both periods.
        self.assertAlmostEqual(vega["mean"], 0.008924 * math.exp(0.15), delta=3 * vega["error"])

    def test_both_says_what_explains_a_gap(self):
        for words, reason in [
            (["call", 100, "25%"], "chance"),
            (["euler", "--dt=1/8"], "the step's bias"),
            (["put", "--training-paths=20"], "a lower bound"),
        ]:
            with self.subTest(reason):
                report = self.report(*self.run_file, *words, "--method=both", "--paths=5e4")
                output = report["outputs"][0]
                self.assertEqual(output["pde"]["explained_by"], reason)
                gap = (output["mean"] - output["pde"]["mean"]) / output["widened_stderr"]
                self.assertAlmostEqual(output["pde"]["gap"], gap, delta=0.02 * abs(gap))

    def test_both_keeps_each_methods_digits(self):
        both = self.report(*self.call[:-1], "--method=both", "--paths=1e4")["outputs"][0]
        self.assertEqual([both["mean"]], self.means(*self.call[:-1], "--paths=1e4"))
        self.assertEqual([both["pde"]["mean"]], self.means(*self.call))

    def start_worst(self, **settings):
        words = SPLC, *self.run_file, "worst", "--method=pde", "--format=json"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        process = subprocess.Popen(words, cwd=self.folder, **pipes, **settings)
        self.addCleanup(process.kill)
        return process

    def test_ctrl_c_stops_it_without_a_price(self):
        process = self.start_worst()
        time.sleep(0.7)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=HANG_SECONDS)
        self.assertIn(process.returncode, (130, -signal.SIGINT))
        self.assertRaises(json.JSONDecodeError, json.loads, output)

    @unittest.skipIf("address" in os.environ.get("SANITIZERS", ""), "ASan reserves terabytes")
    def test_a_mesh_that_memory_cannot_hold_is_refused(self):
        limit = 150 << 20
        process = self.start_worst(
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        )
        output, errors = process.communicate(timeout=HANG_SECONDS)
        self.assertEqual((process.returncode, output), (1, ""))
        self.assertRegex(errors, r"needs \d+ MB of memory, but only 79 MB")


if __name__ == "__main__":
    unittest.main()
