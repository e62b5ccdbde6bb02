"""What workloads are made of. A time counts only if the result that came with it is right."""

import json
import math
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STANDARD_ERRORS = 4.5
STDDEV_SHARE = 0.03


class BenchmarkError(Exception):
    pass


@dataclass
class Workload:
    title: str
    unit: str
    is_rate: bool
    # Each call runs once, checks its result and returns a figure in the unit. SPL comes first.
    contenders: dict[str, Callable[[], float]]


@dataclass
class Reference:
    mean: float
    stddev: float
    steps: int


def output_of(*command, feed=""):
    words = [str(word) for word in command]
    done = subprocess.run(words, input=feed, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise BenchmarkError(f"`{' '.join(words)}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def report_of(*command):
    return json.loads(output_of(*command))


def check(name, report, reference, paths):
    """The standard error comes from the reference, so a noisy estimate cannot pass as vague."""
    output = report["outputs"][0]
    for what, found, wanted, tolerance in [
        ("paths", report["paths"], paths, 0),
        ("steps", report["steps"], reference.steps, 0),
        ("mean", output["mean"], reference.mean, STANDARD_ERRORS * reference.stddev / paths**0.5),
        ("stddev", output["stddev"], reference.stddev, STDDEV_SHARE * reference.stddev),
    ]:
        if not math.isclose(found, wanted, rel_tol=0, abs_tol=tolerance):
            raise BenchmarkError(f"{name}: {what} is {found}, not {wanted} ± {tolerance:.2g}")


def million_path_steps_a_second(name, report, reference, paths):
    check(name, report, reference, paths)
    return paths * reference.steps / report["seconds"]["run"] / 1e6


def peer(build, name, vectorised=()):
    """The path of a C peer. `vectorised` names the functions that it must take from libmvec."""
    path = build / "tests" / "bench" / name
    if not path.exists():
        raise BenchmarkError(f"{name} was not built: it needs a C compiler with OpenMP")
    symbols = output_of("nm", "--dynamic", path).split() if vectorised else []
    called = {symbol.split("@")[0].split("_")[-1] for symbol in symbols if symbol[:4] == "_ZGV"}
    if missing := sorted(set(vectorised) - called):
        raise BenchmarkError(f"{name} is no fair peer: {', '.join(missing)} did not vectorise")
    return path
