"""The package beside threads, signals and other processes."""

import multiprocessing
import os
import pickle
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import splrt
from splc import SplcTest, exit_without_device

CALL = r"main k = fmap (\s -> max 0 (s 1 - k)) (underlying 100 5% 20%)"
STRIKES = list(range(90, 110, 2))


def call(**options):
    return splrt.compile(CALL).entry(**{"paths": 50_000} | options)


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


class Guest(SplcTest):
    def test_threads_share_an_entry(self):
        entry = call()
        with ThreadPoolExecutor(3) as pool:
            found = [result.mean for result in pool.map(entry, STRIKES)]
        self.assertEqual(found, [entry(k).mean for k in STRIKES])

    def test_another_thread_runs_and_can_interrupt(self):
        """The run would take days, and the thread can only send its signal if it gets the GIL."""
        entry = call()
        wanted = entry(100).mean
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            entry.with_options(paths=10**14)(100)
        self.assertEqual(entry(100).mean, wanted)

    def test_progress_may_stop_a_run(self):
        def stop(done, total):
            self.assertEqual(total, 10**14)
            if done:
                raise TimeoutError

        self.assertRaises(TimeoutError, call(paths=10**14, progress=stop), 100)

    def test_workers_get_entries_and_give_results(self):
        entry = call(greeks="k", device="reference")
        with multiprocessing.get_context("spawn").Pool(2) as pool:
            found = [result.greeks["k"].mean for result in pool.map(entry, STRIKES)]
        self.assertEqual(found, [entry(k).greeks["k"].mean for k in STRIKES])

    def test_a_pickle_notices_a_changed_import(self):
        self.write("rate.spl", "rate = 1")
        main = self.write("main.spl", 'import "rate.spl"\nmain = rate')
        saved = pickle.dumps(splrt.load(self.folder / main).entry())
        self.write("rate.spl", "rate = 2")
        self.assertRaisesRegex(splrt.Error, "other imported files", pickle.loads, saved)

    def test_a_forked_worker_is_told_what_to_do(self):
        entry = call()
        entry(100)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertRaisesRegex(splrt.DeviceError, "spawn", pool.apply, entry, (100,))

    def test_handles_free_themselves(self):
        def work():
            entry = call(paths=10, device="reference")
            return entry(100).mean, entry.sample(5000, k=1), entry.batch({"k": [1, 2]})

        work()
        before = resident_bytes()
        for _ in range(300):
            work()
        self.assertLess(resident_bytes() - before, 4 << 20)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
