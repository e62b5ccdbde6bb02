"""Runs the splc under test, which the variable SPLC names."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SPLC = str(Path(os.environ.get("SPLC", ROOT / "build" / "splc")).resolve())
SKIPPED = 77
HANG_SECONDS = 300


def splc(*words, cwd=None, env=None, typed=None):
    """`env` holds the variables to add, and `typed` the standard input."""
    return subprocess.run(
        [SPLC, *map(str, words)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL if typed is None else None,
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=HANG_SECONDS,
    )


def faulty(fault):
    """The variables that put tests/command-line/faulty_driver.c in front of the driver."""
    return {"LD_PRELOAD": os.environ["FAULTY_DRIVER"], "FAULT": fault}


def exit_without_device():
    devices = splc("devices")
    devices.check_returncode()
    if len(devices.stdout.splitlines()) == 1:
        print("there is no OpenCL device")
        raise SystemExit(SKIPPED)


class SplcTest(unittest.TestCase):
    """Each test runs splc in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def succeed(self, *words, env=None):
        done = splc(*words, cwd=self.folder, env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def report(self, *words, env=None):
        return json.loads(self.succeed(*words, "--format=json", env=env).stdout)

    def means(self, *words):
        return [output["mean"] for output in self.report(*words)["outputs"]]

    def refuse(self, status, pattern, *words, env=None):
        done = splc(*words, cwd=self.folder, env=env)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertRegex(done.stderr, pattern)
        return done
