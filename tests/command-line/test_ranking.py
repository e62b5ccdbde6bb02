"""Which of several devices is chosen. listed_devices.c stands in for their drivers."""

import itertools
import os
import re
import unittest

from splc import SplcTest

BEST_FIRST = [
    "large gpu",
    "gpu",
    "large mesa gpu",
    "large integrated gpu",
    "cpu",
    "large fpga",
    "large f32 gpu",
    "f32 integrated gpu",
    "f32 cpu",
]
FLAWS = {
    "ancient": "older than OpenCL 1.2",
    "old": "older than OpenCL C 1.2",
    "busy": "not available",
    "binaries": "no compiler",
    "embedded": "embedded profile",
    "finite": "lacks NaN",
    "backwards": "byte order",
}


def machine(*names):
    return {"LD_PRELOAD": os.environ["LISTED_DEVICES"], "DEVICES": ",".join(names)}


class Ranking(SplcTest):
    def chosen(self, names, *words):
        listing = self.succeed("devices", *words, env=machine(*names)).stdout
        (index,) = re.findall(r"(?m)^(\d+) .* \(default\)$", listing)
        return [*names, "reference"][int(index)]

    def test_the_better_of_any_two_wins_in_either_order(self):
        for better, worse in itertools.combinations(BEST_FIRST, 2):
            self.assertEqual(self.chosen([better, worse]), better)
            self.assertEqual(self.chosen([worse, better]), better)

    def test_of_equals_the_first_wins(self):
        self.assertEqual(self.chosen(["gpu a", "gpu b"]), "gpu a")

    def test_a_wish_takes_the_best_that_it_matches(self):
        names = ["cpu", "old gpu x", "f32 integrated gpu x", "f32 gpu"]
        self.assertEqual(self.chosen(names), "cpu")
        self.assertEqual(self.chosen(names, "--device=gpu"), "f32 gpu")
        self.assertEqual(self.chosen(names, "--device=x"), "f32 integrated gpu x")

    def test_an_unusable_device_is_listed_skipped_and_refused(self):
        for word, reason in FLAWS.items():
            names = [f"{word} large gpu", "f32 cpu"]
            self.assertEqual(self.chosen(names), "f32 cpu")
            listing = self.succeed("devices", env=machine(*names)).stdout
            self.assertRegex(listing, rf"^0  gpu +{names[0]} \(unusable: .*{reason}.*\)\n")
            for wish in "0", "gpu", word:
                error = f"(?s)^error: {names[0]} cannot be used: .*{reason}.*1: f32 cpu"
                self.refuse(3, error, "eval", "uniform", "--device", wish, env=machine(*names))

    def test_with_none_usable_the_interpreter_runs_and_the_note_says_why(self):
        done = self.succeed("eval", "uniform", "--paths=10", env=machine("old gpu"))
        self.assertRegex(done.stderr, "(?s)^note: there is no usable.*older than OpenCL C 1.2")
        self.refuse(3, "older than OpenCL C 1.2", "validate", env=machine("old gpu"))

    def test_a_device_that_does_not_answer_hides_no_other(self):
        listing = self.succeed("devices", env=machine("mute gpu", "sibling integrated gpu")).stdout
        self.assertRegex(listing, r"^0  gpu +sibling integrated gpu \(integrated\) \(default\)\n1 ")

    def test_lanes_and_remedies_suit_the_driver(self):
        self.write("p.spl", r"main = fmap (\z -> 0 * z) normal")
        for name, lanes, has_remedies in ("cpu", 16, False), ("gpu", 1, False), ("mesa", 1, True):
            source = self.succeed("emit", "p.spl", env=machine(name)).stdout
            self.assertIn(f"#define LANES {lanes}\n", source)
            for remedy in "hidden(0.0", "rounded_root(":
                self.assertEqual(remedy in source, has_remedies, (name, remedy))


if __name__ == "__main__":
    unittest.main()
