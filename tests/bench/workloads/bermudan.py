"""The first put of Longstaff and Schwartz's Table 1. The time covers training and pricing.

QuantLib runs as one engine, on one thread, and also as an engine on each core.
"""

import math

import libraries
from measure import STANDARD_ERRORS, BenchmarkError, Workload, report_of, scaled
from monte_carlo import PROGRAMS

PATHS, TRAINING_PATHS, DATES = 1_000_000, 131_072, 50
TERMS = [36, 40, 0.06, 0.2, 1]
# By convolution on a grid, in tests/exercise/references.py.
VALUE, STDDEV = 4.477811, 2.91
# What a fitted rule may lose: a cent, and more when it has few paths to learn from.
LOSS = 0.01


def milliseconds(name, report, paths, training_paths):
    mean, noise = report["outputs"][0]["mean"], STANDARD_ERRORS * STDDEV / math.sqrt(paths)
    loss = LOSS * max(1, math.sqrt(TRAINING_PATHS / training_paths))
    if not VALUE - loss - noise <= mean <= VALUE + noise:
        raise BenchmarkError(f"{name}: the price is {mean}, not {VALUE}")
    return 1000 * report["seconds"]["run"]


def workload(build):
    paths, training_paths = scaled(PATHS), scaled(TRAINING_PATHS)

    def time_spl():
        options = [f"--paths={paths}", f"--training-paths={training_paths}", "--format=json"]
        program = PROGRAMS / "bermudan.spl"
        report = report_of(build / "splc", "run", program, "put", *TERMS, *options)
        return milliseconds("SPL", report, paths, training_paths)

    def time_quantlib(function):
        report = libraries.ask("QuantLib", function, paths, DATES, training_paths, *TERMS)
        return milliseconds("QuantLib", report, paths, training_paths)

    return Workload(
        title=f"a put with {DATES} exercise dates, on {training_paths:,} training "
        f"and {paths:,} pricing paths",
        unit="milliseconds",
        is_rate=False,
        contenders={
            "SPL": time_spl,
            "QuantLib, one engine": lambda: time_quantlib("american_alone"),
            "QuantLib": lambda: time_quantlib("american"),
        },
    )
