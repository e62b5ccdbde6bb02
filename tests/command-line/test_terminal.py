"""Progress, colour and Ctrl-C."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import time
import unittest

from splc import HANG_SECONDS, SPLC, SplcTest, exit_without_device

ENDLESS = ["eval", "uniform", "--paths=1e15", "--format=json"]


class Terminal(SplcTest):
    def start(self, *words, stderr, **variables):
        env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
        process = self.enterContext(
            subprocess.Popen(
                [SPLC, *words], cwd=self.folder, env=env, stdout=subprocess.PIPE, stderr=stderr
            )
        )
        self.addCleanup(process.kill)
        return process

    def start_on_terminal(self, *words, until, **variables):
        """The process, and what it has shown by the time `until` appears."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        process = self.start(*words, stderr=terminal, **variables)
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while until not in shown:
                shown += os.read(screen, 4096)
        self.assertIn(until, shown)
        return process, shown

    def interrupt(self, process):
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=HANG_SECONDS)
        self.assertEqual(process.returncode, 130)
        return output, errors

    def test_ctrl_c_gives_the_estimate_so_far(self):
        for options in [], ["--device=reference"]:
            process, shown = self.start_on_terminal(*ENDLESS, *options, until=b" left")
            self.assertRegex(shown, rb"\[[#.]+\] +\d+%")
            report = json.loads(self.interrupt(process)[0])
            self.assertTrue(report["partial"])
            self.assertLess(report["paths"], 10**15)
            (output,) = report["outputs"]
            # Where the run stops is not fixed, so this allows more than a seeded test would.
            self.assertAlmostEqual(output["mean"], 0.5, delta=6 * output["stderr"])

    def test_ctrl_c_leaves_the_output_file_alone(self):
        words = ["eval", "uniform", "--paths=1e15", "-o", self.write("out", "earlier")]
        process, _ = self.start_on_terminal(*words, until=b" left")
        self.assertIn(b"partial", self.interrupt(process)[0])
        self.assertEqual((self.folder / "out").read_text(), "earlier")

    def test_a_pipe_gets_no_progress_bar(self):
        process = self.start(*ENDLESS, "--device=reference", stderr=subprocess.PIPE)
        time.sleep(2)  # a terminal has its bar within a second
        output, errors = self.interrupt(process)
        self.assertTrue(json.loads(output)["partial"])
        self.assertNotIn(b"\r", errors)

    def test_colour_needs_a_terminal_and_no_objection(self):
        words = ["eval", "oops"]
        self.assertIn(b"\033[", self.start_on_terminal(*words, until=b"^^^^")[1])
        self.assertNotIn(b"\033", self.start_on_terminal(*words, until=b"^^^^", NO_COLOR="1")[1])
        self.assertNotIn(b"\033", self.start(*words, stderr=subprocess.PIPE).communicate()[1])


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
