"""What workloads are made of. A time counts only if the result that came with it is right."""

import json
import math
import os
import shutil
import statistics
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STANDARD_ERRORS = 4.5
STDDEV_SHARE = 0.03
FEWEST_PATHS = 4096


class BenchmarkError(Exception):
    pass


class SkippedError(Exception):
    """A contender cannot run here. The message says why, and is shown in its place."""


@dataclass
class Settings:
    """From the command line."""

    scale: float = 1
    python: str | None = None  # the one to run the Python peers
    chart: Path | None = None
    machine: str = ""  # a line for the foot of a chart


SETTINGS = Settings()


@dataclass
class Workload:
    title: str
    unit: str
    is_rate: bool
    # Each call runs once, checks its result and returns a figure in the unit. SPL comes first.
    # Other names that start with "SPL " are its variants, and the rest are peers.
    contenders: dict[str, Callable[[], float]]


@dataclass
class Reference:
    mean: float
    stddev: float
    steps: int
    kurtosis: float = 1  # it says how well few paths can tell the standard deviation
    error: float = 0  # the mean's standard error, if it was simulated


@dataclass
class Device:
    kind: str
    name: str


@dataclass
class Watched:
    report: dict
    seconds: float
    peak_bytes: int


def reference_from_moments(moments, steps):
    """From the expected values of the payoff's first four powers."""
    mean, second, third, fourth = map(float, moments)
    variance = second - mean**2
    central = fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
    return Reference(mean, math.sqrt(variance), steps, central / variance**2)


def call_reference(s, k, r, v, t, steps):
    """A European call's discounted payoff, from the log-normal's partial moments."""
    drift, spread = (r - v**2 / 2) * t, v * math.sqrt(t)
    distance = (math.log(s / k) + drift) / spread
    partial = [
        s**n
        * math.exp(n * drift + (n * spread) ** 2 / 2)
        * statistics.NormalDist().cdf(distance + n * spread)
        for n in range(5)
    ]
    moments = [
        math.exp(-n * r * t)
        * sum(math.comb(n, i) * partial[i] * (-k) ** (n - i) for i in range(n + 1))
        for n in range(1, 5)
    ]
    return reference_from_moments(moments, steps)


def scaled(size):
    return max(FEWEST_PATHS, round(size * SETTINGS.scale))


def processors():
    return sorted(os.sched_getaffinity(0))


def summary(values, decimals):
    median, low, high = (f"{f(values):.{decimals}f}" for f in (statistics.median, min, max))
    return f"{median:>9}  {f'({low} to {high})':<22}"


def attempt(*command, feed=""):
    words = [str(word) for word in command]
    return subprocess.run(words, input=feed, capture_output=True, encoding="utf-8", check=False)


def output_of(*command, feed=""):
    done = attempt(*command, feed=feed)
    if done.returncode:
        shown = textwrap.shorten(" ".join(done.args), 300)
        raise BenchmarkError(f"`{shown}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def report_of(*command):
    return json.loads(output_of(*command))


def check(name, report, reference, paths):
    """The standard error comes from the reference, so a noisy estimate cannot pass as vague."""
    output = report["outputs"][0]
    mean_error = math.hypot(reference.stddev / paths**0.5, reference.error)
    stddev_error = math.sqrt((reference.kurtosis - 1) / (4 * paths))
    stddev_share = max(STDDEV_SHARE, STANDARD_ERRORS * stddev_error)
    for what, found, wanted, tolerance in [
        ("paths", report["paths"], paths, 0),
        ("steps", report["steps"], reference.steps, 0),
        ("mean", output["mean"], reference.mean, STANDARD_ERRORS * mean_error),
        ("stddev", output["stddev"], reference.stddev, stddev_share * reference.stddev),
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


def default_device(build):
    devices = output_of(build / "splc", "devices").splitlines()
    chosen = next(line for line in devices if line.endswith("(default)"))
    return Device(*chosen.removesuffix(" (default)").split(maxsplit=2)[1:])


def on_cores(count):
    """Words that confine the command after them. PoCL counts the machine's cores, not its own."""
    limits = (f"{name}={count}" for name in ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"))
    return "taskset", "-c", ",".join(map(str, processors()[:count])), "env", *limits


def watched(*command):
    """Runs a command that prints a report, and measures its whole process."""
    # A child's peak starts from its parent's, so GNU time, which is small, stands between.
    if not shutil.which("time"):
        raise SkippedError("it needs GNU time")
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        start = time.perf_counter()
        report = report_of("time", "--format=%M", f"--output={kilobytes.name}", *command)
        return Watched(report, time.perf_counter() - start, 1024 * int(kilobytes.read()))


def run_rounds(contenders, rounds, skipped=None):
    """Interleaved, so that a slow spell of the machine falls on every contender. If `skipped` is
    given, it gets the reason for each one that cannot run."""
    figures = {}
    for name, run in contenders.items():
        try:
            run()  # fills the caches, the driver's cache of kernels among them
            figures[name] = []
        except SkippedError as reason:
            if skipped is None:
                raise
            skipped[name] = str(reason)
    names = list(figures)
    for turn in range(rounds):
        for place in range(len(names)):
            name = names[(turn + place) % len(names)]
            figures[name].append(contenders[name]())
    return figures
