"""Drives the prompt through a pipe or a pseudo-terminal, with a home folder of its own."""

import codecs
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

from splc import HANG_SECONDS, SPLC, SplcTest

PROMPT = "spl> "
GOES_ON = "   | "
CONTROL_C, CONTROL_D, UP, LEFT = "\x03", "\x04", "\x1b[A", "\x1b[D"
QUIET_SECONDS = 60


class Terminal:
    def __init__(self, words, folder, environment):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 200, 0, 0))
        self.process = subprocess.Popen(
            [SPLC, *words],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=folder,
            env=environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.unread = ""

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def send(self, keys):
        os.write(self.master, keys.encode())

    def expect(self, pattern):
        """Waits for the pattern, and returns what was shown before it."""
        while True:
            self.unread = re.sub(r"\x1b\[[0-9;?]*[@-~]|\r", "", self.unread)
            if found := re.search(pattern, self.unread):
                before, self.unread = self.unread[: found.start()], self.unread[found.end() :]
                return before
            try:
                is_ready = select.select([self.master], [], [], QUIET_SECONDS)[0]
                shown = os.read(self.master, 65536) if is_ready else b""
            except OSError:
                shown = b""
            if not shown:
                raise AssertionError(f"expected {pattern!r}, but got {self.unread!r}")
            self.unread += self.decoder.decode(shown)

    def enter(self, keys, prompt=PROMPT):
        """Types a line, and returns what is printed between it and the next prompt."""
        self.send(keys + "\r")
        self.expect("\n")
        return self.expect(re.escape(prompt))

    def wait(self):
        return self.process.wait(QUIET_SECONDS)


class PromptTest(SplcTest):
    def environment(self, **added):
        unwanted = ("XDG_STATE_HOME", "EDITRC")
        kept = {name: value for name, value in os.environ.items() if name not in unwanted}
        return kept | {"HOME": str(self.folder), "TERM": "xterm"} | added

    def pipe(self, text, *words):
        return subprocess.run(
            [SPLC, *words],
            input=text,
            cwd=self.folder,
            env=self.environment(),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=HANG_SECONDS,
        )

    def assert_prints(self, text, expected, *words):
        done = self.pipe(text, *words)
        self.assertEqual((done.stdout, done.stderr, done.returncode), (expected, "", 0))

    def assert_fails(self, text, expected, pattern, *words):
        done = self.pipe(text, *words)
        self.assertEqual((done.stdout, done.returncode), (expected, 1), done.stderr)
        self.assertRegex(done.stderr, pattern)
        return done

    def open_terminal(self, *words, **variables):
        terminal = Terminal(words, self.folder, self.environment(**variables))
        self.addCleanup(terminal.close)
        terminal.greeting = terminal.expect(PROMPT)
        return terminal
