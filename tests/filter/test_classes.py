"""Classes that the data make rare, against a mixture of Kalman filters and the forward algorithm.

With `sweep PATHS SEEDS` it tries many more settings, and prints how they came out."""

import functools
import itertools
import json
import math

from splc import ROOT, SplcTest
from sweeps import log_density, main, run_entry

PROGRAM = ROOT / "tests/filter/classes.spl"


def mixture(means, speed, noises, readings):
    """The chance of the second kind, the mean level, and the log likelihood."""
    logs, levels = [], []
    for chance, mean, noise in zip([0.5, 0.3, 0.2], means, noises, strict=True):
        level, variance, total = 0, 0, math.log(chance)
        for reading in readings:
            level, variance = (1 - speed) * level, (1 - speed) ** 2 * variance + noise**2
            total += log_density(mean + level, variance + 1, reading)
            variance /= variance + 1
            level += variance * (reading - mean - level)
        logs.append(total)
        levels.append(level)
    weights = [math.exp(each - max(logs)) for each in logs]
    level = sum(weight * own for weight, own in zip(weights, levels, strict=True))
    return [weights[1] / sum(weights), level / sum(weights), max(logs) + math.log(sum(weights))]


def forward(start, up, down, readings):
    """The chance of the high regime at the middle date and the last, and the log likelihood."""
    low, high, chances, total = 1 - start, start, [], 0
    for reading in readings:
        low, high = low * (1 - up) + high * down, low * up + high * (1 - down)
        low *= math.exp(log_density(0, 1, reading))
        high *= math.exp(log_density(1, 1, reading))
        total += math.log(low + high)
        low, high = low / (low + high), high / (low + high)
        chances.append(high)
    return [chances[len(readings) // 2], chances[-1], total]


def counted(readings):
    """The mean of the last count, and the log likelihood."""
    chances = [1] + [0] * 11
    for reading in readings:
        chances = [
            sum(chances[n - k] * 0.03**k / math.factorial(k) for k in range(n + 1))
            * math.exp(log_density(n / 4, 1, reading) - 0.03)
            for n in range(12)
        ]
    return [sum(n * own for n, own in enumerate(chances)) / sum(chances), math.log(sum(chances))]


TRUTHS = {"counted": counted, "kinds": mixture, "regime": forward}


run = functools.partial(run_entry, PROGRAM)


def errors(done, entry, arguments):
    """In half-widths of the intervals. No mean can show a chance under one in all the paths."""
    report = json.loads(done.stdout)
    return [
        abs(output["mean"] - truth) / (2.04 * (output["stderr"] or 0) + 3 / report["paths"])
        for output, truth in zip(report["outputs"], TRUTHS[entry](*arguments), strict=False)
    ]


class Classes(SplcTest):
    def assert_right(self, entry, *arguments, paths=32768):
        done = run(entry, arguments, paths)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("warning", done.stderr)
        self.assertLess(max(errors(done, entry, arguments)), 2)

    def assert_refused(self, pattern, entry, *arguments):
        done = run(entry, arguments)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout + done.stderr, pattern)

    def test_data_that_settle_a_class(self):
        self.assert_right("kinds", [0, 2, 4], 0.5, [0.3] * 3, [0.5, -0.5] * 15)

    def test_a_class_comes_back_from_one_chance_in_1e10(self):
        arguments = [0, 2, 4], 0.5, [0.3] * 3, [0] * 16 + [2] * 17
        self.assertLess(mixture(*arguments[:3], [0] * 16)[0], 1e-10)
        self.assertTrue(0.2 < mixture(*arguments)[0] < 0.8)
        self.assert_right("kinds", *arguments, paths=262144)

    def test_a_class_comes_back_from_below_the_least_double(self):
        self.assert_right("kinds", [0, 20, 40], 0, [0] * 3, [0] * 5 + [10.02] * 2 + [11] * 50)

    def test_a_class_whose_particles_have_lost_track(self):
        jumps, calm = [0, 2, 4, 6, 8, 10, 12, 14], [14] * 80
        self.assert_right("kinds", [0, 0, 0], 0, [2, 0.5, 2], jumps, paths=131072)
        self.assert_refused("time [0-9]+,.*class", "kinds", [0, 0, 0], 0, [2, 0.5, 2], jumps + calm)

    def test_a_count_may_run_off_its_table_where_it_has_no_weight(self):
        self.assert_right("counted", [0.5, -0.3] * 12)

    def test_data_that_settle_a_regime(self):
        self.assert_right("regime", 0.5, 1e-9, 0, [0] * 50)

    def test_a_regime_that_dies_out_and_is_born_again(self):
        self.assert_right("regime", 0.5, 0.02, 0.02, [-1] * 15 + [1] * 7)

    def test_data_that_turn_to_a_regime_which_no_particle_enters(self):
        readings = [-1] * 25 + [2] * 15
        self.assertGreater(forward(0.5, 1e-9, 0, readings)[1], 0.8)
        self.assert_refused("time (29|3[0-2]),.*regime", "regime", 0.5, 1e-9, 0, readings)

    def test_a_regime_that_no_particle_has_ever_been_in(self):
        calm, turning = [-1] * 25, [-1] * 25 + [2] * 15
        # Its chance passes a few in all the paths at the dates 33 and 8.
        self.assertTrue(1e-4 < forward(0, 1e-9, 0, turning[:33])[1] < 1e-3)
        self.assertTrue(1e-4 < forward(1e-9, 0, 0, [2] * 8)[1] < 1e-3)
        self.assert_refused("time 3[3-5],.*regime", "regime", 0, 1e-9, 0, turning)
        self.assert_refused("time (8|9|10),.*regime", "regime", 1e-9, 0, 0, [2] * 20)
        self.assert_refused("time 26,.*regime", "regime", 0, 1e-9, 1, calm + [30] + calm)
        self.assert_right("regime", 0, 1e-9, 0, calm)

    def test_a_regime_that_cannot_be_entered(self):
        self.assert_right("regime", 0, 0, 0, [2] * 20)
        self.assert_right("regime", 1, 0, 0, [-1] * 20)


def settings(chance):
    """Readings that keep to one mean, or turn to another."""
    for turns, dates in itertools.product([False, True], [20, 60]):
        name = "turn" if turns else "settle"
        shift = [turns and i >= dates * chance.uniform(0.45, 0.55) for i in range(dates)]
        for gap, noise in itertools.product([1, 2.5], [0, 0.3, 1]):
            readings = [chance.gauss(gap * high, math.hypot(1, noise)) for high in shift]
            yield f"kinds {name}", "kinds", ([0, gap, -gap], 0.7, [noise] * 3, readings)
        for up, start in itertools.product([1e-9, 1e-6, 1e-4, 1e-2], [0, 0.5]):
            readings = [chance.gauss(1.5 * high - 0.25, 1) for high in shift]
            yield f"regime {name} {start} {up}", "regime", (start, up, up, readings)


if __name__ == "__main__":
    main(run, settings, errors)
