"""Data that turn to a state which the particles seldom reach, against exact filters.

With `sweep PATHS SEEDS` it tries many more settings, and prints how they came out."""

import collections
import functools
import itertools
import json
import math
import re

from splc import ROOT, SplcTest
from sweeps import log_density, main, run_entry

PROGRAM = ROOT / "tests/filter/rare.spl"


def summary(cases):
    """The mean level and the log likelihood, from pairs of a log weight and a level."""
    greatest = max(weight for weight, _ in cases)
    total = sum(math.exp(weight - greatest) for weight, _ in cases)
    mean = sum(math.exp(weight - greatest) * level for weight, level in cases) / total
    return [mean, greatest + math.log(total)]


def jumping(spread, chance, size, readings):
    """A Kalman filter for each history of jumps, of which the likeliest are kept for each count."""
    histories, variance = {0: [(0, 0)]}, 0
    for reading in readings:
        variance += spread**2
        moved = collections.defaultdict(list)
        for count, jumps in itertools.product(histories, [0, 1] if chance else [0]):
            for weight, level in histories[count] if count + jumps < 4 else []:
                level += jumps * size
                weight += math.log(chance if jumps else 1 - chance)
                weight += log_density(level, variance + 1, reading)
                level += variance / (variance + 1) * (reading - level)
                moved[count + jumps].append((weight, level))
        histories = {count: sorted(own)[-200:] for count, own in moved.items()}
        variance /= variance + 1
    return summary([case for own in histories.values() for case in own])


def changing(rate, size, readings):
    cases = []
    for calm in range(len(readings) + 1):
        changes = calm < len(readings)
        weight = -rate * calm + changes * math.log(-math.expm1(-rate))
        weight += sum(log_density(size * (i >= calm), 1, y) for i, y in enumerate(readings))
        cases.append((weight, size * changes))
    return summary(cases)


JUMPS = ["jumping", "choosing", "banded", "claiming", "parting", "curving"]
TRUTHS = {"changing": changing} | dict.fromkeys(JUMPS, jumping)


run = functools.partial(run_entry, PROGRAM)


def errors(done, entry, arguments):
    """In half-widths of the intervals. No mean can show what a few of all the paths would."""
    report = json.loads(done.stdout)
    least = [4 * max(1, arguments[-2]) / report["paths"], 1 / math.sqrt(report["paths"])]
    return [
        abs(output["mean"] - truth) / (2.04 * (output["stderr"] or 0) + own)
        for output, truth, own in zip(
            report["outputs"], TRUTHS[entry](*arguments), least, strict=False
        )
    ]


def turning(calm, size, turned):
    return [0] * calm + [size] * turned


class Scouts(SplcTest):
    def assert_right(self, entry, *arguments):
        done = run(entry, arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertLess(max(errors(done, entry, arguments)), 2)

    def assert_refused(self, dates, entry, *arguments):
        done = run(entry, arguments)
        self.assertEqual(done.returncode, 1)
        found = re.search("time ([0-9]+),.*too few effective", done.stderr)
        self.assertIn(found and int(found[1]), dates, done.stderr)

    def test_a_rare_jump_however_it_is_drawn(self):
        self.assertTrue(0.01 < jumping(0.001, 1e-9, 1.5, turning(10, 1.5, 15))[0] < 0.1)
        self.assertGreater(jumping(0.001, 1e-9, 1.5, turning(10, 1.5, 19))[0], 0.5)
        for entry in JUMPS:
            with self.subTest(entry):
                self.assert_refused(range(24, 30), entry, 0.001, 1e-9, 1.5, turning(10, 1.5, 30))
                self.assert_right(entry, 0.001, 1e-9, 1.5, turning(10, 1.5, 6))

    def test_a_chance_that_a_uniform_below_1_can_barely_hold(self):
        self.assertGreater(jumping(0.001, 1e-14, 4, turning(3, 4, 5))[0], 3)
        self.assert_refused([7, 8], "claiming", 0.001, 1e-14, 4, turning(3, 4, 5))

    def test_a_jump_that_cannot_happen(self):
        for entry in JUMPS:
            self.assert_right(entry, 0.001, 0, 1.5, turning(10, 1.5, 30))

    def test_a_jump_with_little_weight_that_would_still_move_the_mean(self):
        arguments = 0.001, 1e-9, 1.5, turning(10, 1.5, 13)
        self.assertTrue(0.002 < jumping(*arguments)[0] < 0.01)
        self.assert_refused(range(22, 24), "jumping", *arguments)

    def test_a_jump_that_the_last_reading_alone_shows(self):
        self.assertTrue(0.5 < jumping(0.03, 1e-6, 4, turning(40, 5.1, 1))[0] < 3)
        self.assert_refused([41], "choosing", 0.03, 1e-6, 4, turning(40, 5.1, 1))

    def test_a_jump_that_must_have_the_right_size(self):
        # Its odds are 1e-9 e^(8 n) / sqrt(16 n + 1) or so, after n readings.
        self.assert_refused([4, 5], "waiting", 1e-9, 4, turning(2, 4, 3))

    def test_a_time_of_change_that_no_particle_has(self):
        self.assertGreater(changing(1e-12, 4, turning(80, 4, 4))[0], 3)
        self.assert_refused([83, 84], "changing", 1e-12, 4, turning(80, 4, 4))
        self.assert_right("changing", 1e-12, 4, turning(80, 4, 2))
        self.assert_right("changing", 0.02, 1.5, turning(20, 1.5, 4))

    def test_a_time_of_change_that_needs_something_else(self):
        self.assertGreater(changing(1e-7, 3, turning(20, 3, 4))[0], 2)
        self.assert_refused([23, 24], "curing", 0.01, 1e-5, 3, turning(20, 3, 4))
        # The second of the two comes at date 21 with a chance of 2 * 20 * 5e-5^2, or 1e-7.
        self.assert_refused([23, 24], "pairing", 5e-5, 3, turning(20, 3, 4))

    def test_an_event_that_takes_many_draws(self):
        # Their chances at one date are 6e-10 and 2e-8.
        self.assertGreater(changing(6e-10, 3, turning(5, 3, 5))[0], 2)
        self.assert_refused([9, 10], "pooled", 0.005, 3, turning(5, 3, 5))
        self.assert_refused([8, 9], "summed", 3, turning(5, 3, 4))

    def test_a_step_from_a_heavy_tail(self):
        # A step of 2 has a chance of 3e-12, and each such reading raises its odds by e^2.
        self.assert_refused(range(20, 24), "lurching", 0.002, turning(10, 2, 13))

    def test_particles_that_lag_behind_the_data(self):
        self.assert_refused(range(21, 51), "jumping", 0.1, 0, 0, turning(20, 3.5, 30))
        self.assert_refused(range(10, 16), "jumping", 0.3, 0, 0, turning(9, 4, 6))
        self.assert_right("jumping", 0.3, 0, 0, turning(9, 1.5, 6))

    def test_a_shift_that_takes_many_unlikely_steps(self):
        # A filter on a grid gives the new level a chance of 5e-6 at date 42, and 0.46 at date 44.
        self.assert_refused(range(43, 46), "robust", 0.1, turning(20, 8, 26))

    def test_a_trend_that_only_some_islands_keep_up_with(self):
        arguments = 0.05, 0, 0, [0] * 30 + [0.05 * i for i in range(40)]
        for seed in 1, 2, 3:
            done = run("jumping", arguments, seed=seed)
            self.assertRegex(done.stderr, "keep up with the data, which biases a mean by about")

    def test_an_outlier_that_the_particles_can_follow(self):
        for seed in 1, 2, 3:
            arguments = 1, 0, 0, turning(5, 4.5, 1)
            done = run("jumping", arguments, seed=seed)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertLess(max(errors(done, "jumping", arguments)), 2)

    def test_a_loop_that_would_not_end_far_out(self):
        self.assertEqual(run("crowded", [[0.5, 1, 0.2]]).returncode, 0)


def settings(chance):
    """Readings that keep to the model, or turn to a level for long enough to give it some odds."""
    for spread, dates in itertools.product([0.01, 0.1, 0.5, 2, 8], [10, 100, 400]):
        levels = itertools.accumulate(chance.gauss(0, spread) for _ in range(dates))
        yield "ordinary", "jumping", (spread, 0, 0, [chance.gauss(x, 1) for x in levels])
    for spread, gap, after in itertools.product([0.3, 1, 3], [2.5, 3, 3.5, 4], [0, 5]):
        jump = gap * math.hypot(1, spread, math.sqrt(spread))
        readings = [chance.gauss(0, 0.5) for _ in range(9)] + [jump] * (1 + after)
        yield "outlier", "jumping", (spread, 0, 0, readings)
    for spread, size in itertools.product([0.01, 0.03, 0.1, 0.3], [1, 2, 3, 5]):
        readings = [chance.gauss(size * (i >= 20), 1) for i in range(chance.randrange(22, 120))]
        yield "lagging", "jumping", (spread, 0, 0, readings)
    for entry, rarity, odds in itertools.product(TRUTHS, [1e-3, 1e-5, 1e-9, 1e-14], [-9, -4, 0, 9]):
        size = chance.choice([0.7, 1.5, 4])
        turned = max(0, round((odds - math.log(rarity)) / (size**2 / 2)))
        calm = chance.choice([5, 20, 80])
        readings = [chance.gauss(size * (i >= calm), 0.3) for i in range(calm + turned)]
        spread = [] if entry == "changing" else [chance.choice([0.001, 0.03])]
        yield f"{entry} {rarity}", entry, (*spread, rarity, size, readings)


if __name__ == "__main__":
    main(run, settings, errors)
