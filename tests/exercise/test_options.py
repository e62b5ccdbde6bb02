#!/usr/bin/env python3
"""What a run with fits reports, and how they go with the other options."""

import csv
import re
import subprocess
import unittest

from splc import HANG_SECONDS, SPLC, SplcTest

PROGRAM = r"""
on dates payoff w = bermudan dates payoff (\t -> [w t])
rule w = on (schedule 5 1) (\t -> (1.2 - t) * w t) w
main = fmap rule brownian
dated n = fmap (\w -> on (schedule n 1) w w) brownian
profile n = fmap (\w -> sum (map (\t -> forecast [w t] (w 1)) (schedule n 1))) brownian
lagged n = fmap (\w -> on (schedule n 1) (\t -> w (max 0 (t - 2 / n)) - w t) w) brownian
mixed = do
  w <- brownian
  return { long = 2 * rule w + w 1, short = w 1 - rule w, plain = w 1,
           nested = on [0.5, 1] (\t -> forecast [w t] (w 2)) w }
-- Euler's scheme gives this the mean 1 + dt, so its bias is dt.
stepped = fmap (\x -> forecast [] (x 1)) $
  iterate 0 $ \x t dt -> fmap (\z -> x + 2 * t * dt + 1e-9 * z) normal
expected = fmap (\w -> \t -> forecast [w t] (2 * w t) - 2 * w t + 7) brownian
"""
STATES = r"""
on payoff state = fmap (\s -> bermudan (schedule 20 1) (payoff s) (state s)) (underlying 1 0 20%)
now s t = [s t]
listing n = on (\s t -> (1 - s t)^2) (\s t -> map (\i -> s t + i) (range n))
squared = on (\s t -> (1 - s t)^2) (\_ _ -> [])
asian = on (\s t -> max 0 (average s t - 1)) now
asianListed = on (\s t -> (average s t - 1)^2) (\s t -> [s t, average s t])
knockedOut = on (\s t -> if ever (s > 1.2) t then 0 else max 0 (1 - s t)) now
rising = on (\s t -> max (s (min t 0.1)) (0.5 + t) - s t) now
fixing start = on (\s t -> exp (-t) * (s (min t start) - s t)^2) now
"""
FEW = ["--paths=2000", "--training-paths=3000"]


class Options(SplcTest):
    def setUp(self):
        super().setUp()
        self.run_ = ["run", self.write("fits.spl", PROGRAM)]

    def test_a_bermudan_is_called_a_lower_bound(self):
        text = self.succeed(*self.run_, *FEW).stdout
        self.assertIn("a lower bound: the exercise rule was fitted on 3,000 other paths\n", text)
        report = self.report(*self.run_, *FEW)
        self.assertEqual(report["training_paths"], 3000)
        self.assertIs(report["outputs"][0]["lower_bound"], True)

    def test_short_and_nested_ones_are_not(self):
        outputs = self.report(*self.run_, "mixed", *FEW)["outputs"]
        self.assertEqual(
            [output["name"] for output in outputs if "lower_bound" in output], ["long"]
        )
        text = self.succeed(*self.run_, "mixed", *FEW).stdout
        self.assertTrue(text.endswith("errors include the fit's\na lower bound: long\n"), text)
        self.assertNotIn("training_paths", self.report("eval", "normal", *FEW))

    def test_one_date_needs_no_training(self):
        report = self.report(*self.run_, "dated", 1, *FEW)
        self.assertNotIn("training_paths", report)
        self.assertNotIn("lower_bound", report["outputs"][0])

    def test_each_option_moves_the_rule(self):
        changes = [], ["--degree=1"], ["--training-paths=500"], ["--training-paths=1"]
        means = {self.means(*self.run_, *FEW, *change)[0] for change in changes}
        self.assertEqual(len(means), len(changes))

    def test_bad_values(self):
        for option in "--degree=0", "--degree=13", "--training-paths=0", "--training-paths=1e9":
            self.refuse(2, "must be a whole number from 1 to", *self.run_, option)

    def test_the_kernel_does_not_grow_with_the_dates(self):
        for entry in "dated", "profile", "lagged":
            few, many = (
                self.succeed("emit", "fits.spl", entry, n, "--lanes=1").stdout for n in (10, 400)
            )
            self.assertEqual(few.count("\n"), many.count("\n"))

    def test_the_state_gains_only_what_it_lacks(self):
        def size_of_rule(*arguments):
            listing = self.succeed("emit", self.write("state.spl", STATES), *arguments, "--ir")
            return re.search(r"rule%\d+: real\[(\d+)\]", listing.stdout)[1]

        one, two = size_of_rule("listing", 1), size_of_rule("listing", 2)
        self.assertNotEqual(one, two)
        for entry in "squared", "asian", "knockedOut":
            self.assertEqual(size_of_rule(entry), one, entry)
        for entry in "rising", "asianListed":
            self.assertEqual(size_of_rule(entry), two, entry)

    def test_each_row_gets_its_own_state(self):
        run = ["run", self.write("state.spl", STATES), "fixing", *FEW]
        starts = [0, 0.3, 0.7, 0]
        table = self.write("rows.csv", "\n".join(map(str, ["start", *starts])))
        rows = csv.DictReader(self.succeed(*run, "--batch", table).stdout.splitlines())
        alone = [self.means(*run, start)[0] for start in starts]
        self.assertEqual([float(row["value"]) for row in rows], alone)

    def test_the_bias_refits_a_forecast(self):
        [output] = self.report(*self.run_, "stepped", *FEW, "--dt=0.25", "--bias")["outputs"]
        self.assertAlmostEqual(output["bias"]["mean"], 0.25)

    def test_a_picture_fits_each_of_its_times(self):
        picture = self.succeed("plot", "fits.spl", "expected", "--dt=0.1", *FEW[1:]).stdout
        self.assertRegex(picture, r"\b7\b")

    def test_the_prompt(self):
        lines = ":set paths 2000\n:set training-paths 3000\nmain\n:set degree 1\nmain\n"
        done = subprocess.run(
            [SPLC, "repl", "fits.spl"],
            cwd=self.folder,
            input=lines,
            capture_output=True,
            encoding="utf-8",
            timeout=HANG_SECONDS,
        )
        alone = (self.succeed(*self.run_, *FEW, *more).stdout for more in ([], ["--degree=1"]))
        self.assertEqual(done.stdout, "".join(alone), done.stderr)


if __name__ == "__main__":
    unittest.main()
