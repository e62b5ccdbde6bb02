"""What a card of an H100's size would be asked to do. Its simulations are not run."""

import sys
import unittest
from importlib import import_module

from card import MockTest
from splc import ROOT, exit_without_device

sys.path.append(str(ROOT / "tests" / "bench"))

# Each with the parameters to take Greeks by.
WORKLOADS = {
    "asian": "s,v,r --greek-method=adjoint",
    "european": "s --greek-method=bump",
    "heston": "v0",
    "basket": "r",
    "note": "coupon",
    "libor": "curve --greek-method=adjoint",
    "localvol": "s",
}
BERMUDAN = ["run", ROOT / "tests/bench/programs/bermudan.spl", "put", 36, 40, 0.06, 0.2, 1]
CALL = ["eval", r"\s -> fmap (\x -> max 0 (x 1 - 1)) (underlying s 5% 20%)", 1]
ASIAN = ["run", ROOT / "examples" / "asian.spl"]
WARP, FULL, TRAINING_PATHS = 32, 60_000, 131_072


def workload(name, paths):
    return import_module(f"workloads.{name}").MODEL.splc(ROOT, paths)[1:]


class Filling(MockTest):
    def assert_fills(self, paths):
        launches = self.launches(paths)
        self.assertTrue(launches)
        for launch in launches:
            self.assertEqual(launch.group % WARP, 0, launch)
            self.assertGreaterEqual(launch.items, FULL, launch)

    def test_every_workload_fills_the_card(self):
        paths = 80 * 1024
        for name, greeks in WORKLOADS.items():
            for options in [], ["--rng=sobol"], ["--greeks", *greeks.split()]:
                with self.subTest(name=name, options=options):
                    self.succeed(*workload(name, paths), *options, env=self.mock(IDLE=1))
                    self.assert_fills(paths)

    def test_training_fills_it_and_stays_on_it(self):
        paths = 2**20
        self.succeed(*BERMUDAN, f"--paths={paths}", env=self.mock(IDLE=1))
        self.assert_fills(TRAINING_PATHS)
        self.assert_fills(paths)
        self.assertLess(self.bytes_read(), 8 * TRAINING_PATHS)

    def test_launches_grow_and_the_next_runs_while_one_is_merged(self):
        paths = 2**22
        self.succeed(*CALL, f"--paths={paths}", env=self.mock(IDLE=1))
        first, *_, last = self.launches(paths)
        self.assertGreater(last.items, first.items)
        kinds = [kind for kind, *_ in self.events() if kind != "read"]
        while kinds[:3] != ["estimate", "wait", "estimate"] or kinds[3] != "routines":
            kinds.pop(0)
            self.assertGreater(len(kinds), 3)

    def test_a_bridge_takes_the_scratch_that_its_steps_need(self):
        def bytes_of_an_item(steps):
            self.succeed(
                *ASIAN, "--rng=sobol", f"--dt=1/{steps}", "--paths=1024", env=self.mock(IDLE=1)
            )
            (launch,) = self.launches(1024)
            return launch.scratch_bytes / launch.items

        self.assertEqual(bytes_of_an_item(365) / 10, bytes_of_an_item(4096) / 13)

    def test_a_small_card_gets_buffers_that_it_can_hold(self):
        paths, mebibytes = 80 * 1024, 1024
        words = [*workload("libor", paths), "--greeks=curve", "--greek-method=adjoint"]
        self.succeed(*words, env=self.mock(IDLE=1, MEMORY=mebibytes))
        largest = max(launch.scratch_bytes for launch in self.launches(paths))
        self.assertTrue(0 < largest <= (mebibytes << 20) / 4)


class LongPaths(MockTest):
    def test_they_start_with_a_small_launch(self):
        paths = 2**20
        self.succeed(*ASIAN, "--dt=1e-6", f"--paths={paths}", env=self.mock(IDLE=1))
        self.assertLess(self.launches(paths)[0].items, FULL / 10)

    def test_one_that_would_trip_a_watchdog_is_refused(self):
        words = [*ASIAN, "--dt=2e-7", "--paths=1024"]
        self.refuse(3, "might reset it", *words, env=self.mock(IDLE=1, WATCHDOG=1))
        self.succeed(*words, env=self.mock(IDLE=1))


class ReadingBack(MockTest):
    def test_no_option_reads_back_half_a_byte_a_path(self):
        paths = 2**23
        for options in (
            ["--rng=sobol", "--antithetic", "--quantiles=0.99"],
            ["--greeks=s", "--greek-method=bump", "--bias"],
        ):
            with self.subTest(options=options):
                self.succeed(*CALL, f"--paths={paths}", *options, env=self.mock(IDLE=1))
                self.assertLess(self.bytes_read(), paths / 2)

    def test_nor_does_a_book_of_short_rows(self):
        rows, paths = 64, 16_384
        book = self.write("book.csv", "s\n" + "1\n" * rows)
        options = [f"--batch={book}", f"--paths={paths}", "--rng=sobol"]
        self.succeed(*CALL[:2], *options, env=self.mock(IDLE=1))
        self.assertLess(self.bytes_read(), rows * paths / 2)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
