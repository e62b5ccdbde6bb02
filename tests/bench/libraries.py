"""Finds the optional Python peers, and keeps a process for each, so that it compiles only once."""

import atexit
import functools
import json
import os
import subprocess
import sys
from pathlib import Path

from measure import SETTINGS, BenchmarkError, SkippedError, attempt, output_of

PEERS = Path(__file__).resolve().parent / "peers"
MODULES = {
    "JAX": "jax",
    "Numba": "numba",
    "QuantLib": "QuantLib",
    "particles": "particles",
    "pandas": "pandas",
}
PARTICLES = "particles==0.4"
SYSTEM_PYTHON = "/usr/bin/python3"  # Debian's packages install for this one


def environment_python(build):
    return build / "bench-venv/bin/python"


def install(build):
    python = environment_python(build)
    output_of(sys.executable, "-m", "venv", python.parents[1])
    output_of(python, "-m", "pip", "install", "--quiet", "-r", PEERS / "requirements.txt")
    # It asks for an older NumPy than JAX does, but runs on the newer.
    output_of(python, "-m", "pip", "install", "--quiet", "--no-deps", PARTICLES)


@functools.cache
def find(library):
    """A Python that has the library and the library's version, or None."""
    module = MODULES[library]
    for python in (SETTINGS.python, sys.executable, SYSTEM_PYTHON):
        if python and os.access(python, os.X_OK):
            found = attempt(python, "-c", f"import {module}; print({module}.__version__)")
            if found.returncode == 0:
                return python, found.stdout.strip()
    return None


@functools.cache
def server(library):
    if not find(library):
        raise SkippedError("not installed; see --install-peers")
    command = [find(library)[0], "-B", PEERS / f"{library.lower()}_peer.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen(command, encoding="utf-8", **pipes)
    atexit.register(process.communicate)
    return process


def ask(library, function, *arguments):
    process = server(library)
    try:
        print(json.dumps([function, *arguments]), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())
    except (BrokenPipeError, json.JSONDecodeError):
        raise BenchmarkError(f"{library} gave no answer for {function}") from None
