"""Standard streams that are closed, full or never read."""

import fcntl
import os
import select
import signal
import subprocess
import unittest

from splc import HANG_SECONDS, SPLC, SplcTest

COMMANDS = [
    ["--help"],
    ["eval", "1"],
    ["emit", "p.spl"],
    ["plot", "p.spl", "--paths=10"],
    ["eval", r"\x -> x", "--batch=book.csv"],
    ["validate", "maths"],
    ["repl"],
]


class Streams(SplcTest):
    def run_with(self, words, **streams):
        self.write("p.spl", "main = uniform")
        self.write("book.csv", "x\n1\n")
        streams = {"stderr": subprocess.PIPE} | streams
        return subprocess.run(
            [SPLC, *words], cwd=self.folder, input=b"1\n", timeout=HANG_SECONDS, **streams
        )

    def closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def test_a_full_disk_is_reported_by_every_command(self):
        with open("/dev/full", "w") as full:
            for words in COMMANDS:
                done = self.run_with(words, stdout=full)
                self.assertEqual(done.returncode, 1, words)
                self.assertIn(b"No space left", done.stderr)

    def test_a_reader_that_has_left_ends_every_command_quietly(self):
        for words in COMMANDS:
            done = self.run_with(words, stdout=self.closed_pipe())
            self.assertEqual((done.returncode, done.stderr), (1, b""), words)

    def test_messages_that_nobody_reads_change_no_status(self):
        self.assertEqual(self.run_with(["rnu"], stderr=self.closed_pipe()).returncode, 2)

    def test_messages_stay_out_of_the_result_when_streams_are_closed(self):
        words = ["eval", r"\x -> x", "--batch", self.write("bad.csv", "x\n?\n"), "-o", "out"]
        done = self.run_with(words, preexec_fn=lambda: os.closerange(0, 3))
        self.assertEqual(done.returncode, 1)
        self.assertRegex((self.folder / "out").read_text(), r"\Ax,value,error\n\?,,.*\n\Z")

    def start_into_small_pipe(self, *words, **streams):
        """It has filled the pipe, or soon will."""
        reader, writer = os.pipe()
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
        process = subprocess.Popen([SPLC, *words], cwd=self.folder, stdout=writer, **streams)
        self.enterContext(process)
        self.addCleanup(process.kill)
        os.close(writer)
        select.select([reader], [], [], HANG_SECONDS)
        return process, self.enterContext(open(reader, "rb"))

    def test_ctrl_c_again_ends_the_wait_for_a_reader(self):
        book = self.write("book.csv", "x\n" + "0.123456789\n" * 50_000)
        words = ["eval", r"\x -> x", "--batch", book]
        process, _ = self.start_into_small_pipe(*words, stderr=subprocess.PIPE)
        for _ in range(HANG_SECONDS):
            process.send_signal(signal.SIGINT)
            if select.select([process.stderr], [], [], 1)[0]:
                break
        self.assertEqual((process.wait(1), process.stderr.read()), (130, b"interrupted\n"))

    def test_ctrl_c_during_a_long_answer_keeps_the_prompt(self):
        keys, terminal = os.openpty()
        self.addCleanup(os.close, keys)
        self.addCleanup(os.close, terminal)
        os.write(keys, b"kept = 6 * 7\nrange 5000\n")
        home = os.environ | {"HOME": str(self.folder), "XDG_STATE_HOME": ""}
        process, answers = self.start_into_small_pipe(stdin=terminal, stderr=terminal, env=home)
        process.send_signal(signal.SIGINT)
        self.assertTrue(any(line.startswith(b"value[4999]") for line in answers))
        # The interruption discards what is typed before the next prompt.
        for _ in range(HANG_SECONDS):
            os.write(keys, b"kept\n")
            if select.select([answers], [], [], 1)[0]:
                break
        self.assertEqual(answers.readline(), b"42\n")


if __name__ == "__main__":
    unittest.main()
