"""What the scripts in this folder share."""

import os
import re
import subprocess

from splc import HANG_SECONDS, ROOT

EXAMPLES = ROOT / "examples" / "embed"
STANDARD_ERRORS = 4.5
# From a deterministic recursion on the density, as in examples/asian.spl.
ASIAN_PRICE = 0.08246134


def output_of(*words, cwd=None, env=None):
    """Runs a command that must succeed. `env` holds the variables to add."""
    done = subprocess.run(
        [str(word) for word in words],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=HANG_SECONDS,
    )
    if done.returncode:
        raise AssertionError(f"{words} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def assert_estimate(text, value):
    """The text must end in `mean ± standard error`."""
    mean, error = map(float, re.search(r"(\S+) ± (\S+)\n?\Z", text).groups())
    if not (abs(mean - value) <= STANDARD_ERRORS * error and error < 0.01 * value):
        raise AssertionError(f"{text!r} is no estimate of {value}")
