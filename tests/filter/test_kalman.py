"""The filter's intervals against Kalman's exact means and likelihood."""

import math
import random
import unittest

from splc import ROOT, SplcTest

LEVEL = ROOT / "tests/filter/level.spl"


def kalman(times, readings, kappa, noise):
    """The mean at the first date and at the last, and the log likelihood."""
    now, mean, variance, likelihood, means = 0, 0, 1, 0, []
    for time, reading in zip(times, readings, strict=True):
        decay = math.exp(-kappa * (time - now))
        now, mean = time, decay * mean
        variance = decay**2 * variance + (1 - decay**2) / (2 * kappa)
        if reading != math.inf:
            total = variance + noise**2
            likelihood -= (math.log(2 * math.pi * total) + (reading - mean) ** 2 / total) / 2
            mean += variance / total * (reading - mean)
            variance *= noise**2 / total
        means.append(mean)
    return [means[0], means[-1], likelihood]


def made_up(seed, dates, kappa, noise):
    """Uneven times, some of them equal, and readings of which a tenth are missing."""
    chance = random.Random(seed)
    times, readings, now, level = [], [], 0, chance.gauss(0, 1)
    for _ in range(dates):
        gap = chance.choice([0, 0.05, 0.25, 1])
        decay = math.exp(-kappa * gap)
        now += gap
        level = chance.gauss(decay * level, math.sqrt((1 - decay**2) / (2 * kappa)))
        times.append(round(now, 2))
        readings.append(math.inf if chance.random() < 0.1 else chance.gauss(level, noise))
    return times, readings


class Kalman(SplcTest):
    def errors(self, seed, dates, kappa, noise):
        """How many half-widths of its interval each figure lies from the truth."""
        times, readings = made_up(seed, dates, kappa, noise)
        options = [f"--seed={seed}", "--paths=32768", "--dt=inf"]
        report = self.report("run", LEVEL, "main", times, readings, kappa, noise, *options)
        self.assertEqual(report["filter"]["times"], times)
        outputs = report["outputs"]
        self.assertAlmostEqual(sum(report["filter"]["log_likelihoods"]), outputs[2]["mean"])
        self.assertEqual(min(report["filter"]["ess"]), outputs[3]["mean"])
        return [
            abs(output["mean"] - truth) / (output["interval"][1] - output["mean"])
            for output, truth in zip(outputs, kalman(times, readings, kappa, noise), strict=False)
        ]

    def test_intervals_hold_the_truth(self):
        settings = [(kappa, noise) for kappa in [0.01, 1, 30] for noise in [1, 2, 20]]
        errors = [self.errors(seed, 10, *settings[seed % len(settings)]) for seed in range(1, 109)]
        held = sum(error <= 1 for row in errors for error in row) / (3 * len(errors))
        print(f"{held:.1%} of the intervals held")
        self.assertTrue(0.9 <= held <= 0.98, held)
        self.assertLess(max(map(max, errors)), 2.5)

    def test_steps_that_are_exact_leave_each_output_no_bias_beyond_its_noise(self):
        stock = "localVol 1 0 (\\_ _ -> 0.5)"
        seen = f"filtered [0.15] [0] (\\x -> normalLogDensity (log x) 1) ({stock})"
        program = f"fmap (\\f -> log f.last + range 16) ({seen})"
        for output in self.report("eval", program, "--paths=32768")["outputs"][:-2]:
            bias = output["own_step_bias"]
            self.assertLess(abs(bias["mean"]), 4.5 * bias["stderr"])
            # It is a third of the difference of two runs.
            self.assertAlmostEqual(bias["stderr"] / output["stderr"], 2**0.5 / 3, delta=0.2)


if __name__ == "__main__":
    unittest.main()
