#!/usr/bin/env python3
"""The cases that need a device, one after another: runs that start together would each build the
kernel that they share."""

import unittest
from pathlib import Path

from cases import faults, read_runs
from splc import exit_without_device

HERE = Path(__file__).resolve().parent


class Device(unittest.TestCase):
    def assert_cases_pass(self, name):
        runs = read_runs(HERE / name)
        self.assertTrue(runs)
        for run in runs:
            with self.subTest(f"{name}:{run.line}"):
                self.assertEqual(list(faults(run, on_reference=False)), [])

    def test_processes_with_many_steps(self):
        self.assert_cases_pass("stepping.spl")

    def test_lanes_that_differ(self):
        self.assert_cases_pass("lanes.spl")


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
