#!/usr/bin/env python3
"""Runs examples under every pair of features, by a covering design.

Each run must be within its errors of the example's reference, and its Greeks and quantiles within
theirs of a run that has no other feature. It must also have the very digits of a run with the same
sampling and nothing else: no batch, ranks, tolerance, Greeks, quantiles or bias.

A row in f64 runs on the interpreter, and then on the device, where its means and Greeks must be the
interpreter's but for rounding. The interpreter has no f32, so those rows run on the device alone.
"""

import argparse
import itertools
import json
import math
import re
import shutil
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import subjects
from cases import STANDARD_ERRORS, output_faults
from ranks import mpirun
from splc import SPLC, exit_without_device, splc

SWITCHES = ["f32", "antithetic", "greeks", "quantiles", "batch", "mpi", "tolerance", "bias"]
DESIGN = [
    ("mwc64x", "antithetic tolerance"),
    ("mwc64x", "f32 antithetic greeks mpi"),
    ("mwc64x", "quantiles batch mpi bias"),
    ("mrg32k3a", "f32 greeks batch tolerance bias"),
    ("mrg32k3a", "antithetic quantiles mpi"),
    ("sobol", "f32 antithetic quantiles batch mpi tolerance"),
    ("sobol", "antithetic greeks quantiles bias"),
    ("sobol", "mpi"),
]
# Without --all, one example gets every row, on the device too. The others get one row each, unless
# that takes too long. As kernels are slow to build, only a few of those go to the device.
QUICK_EXAMPLE, SLOW_EXAMPLES = "european", {"american-put", "bond"}
ON_DEVICE = {
    QUICK_EXAMPLE,
    "asian",
    "autocallable",
    "barrier",
    "target-redemption",
    "variance-swap",
}

PATHS = 4096
# Any output meets this tolerance when it is first looked at, well before the cap.
TOLERANCE, CAP, FIRST_LOOK = 1e9, 100_000, 16384
LEVELS = "0.25,0.9"
# Relative, as `splc validate` allows. It matters where mirrored pairs leave no sampling error.
ROUNDING = {"f64": 1e-13, "f32": 1e-5}
# Relative, between the device and the interpreter. A bumped Greek magnifies rounding.
BETWEEN_DEVICES = 1e-9
# Nothing else may reach standard error.
TABLE_NOTE = re.compile(r"note: \S+\.csv: left out .*\n")
ADDED_KEYS = {"greeks", "quantiles", "bias"}


def missing_pairs():
    """The settings of two factors, each on or off, that no row has together."""
    levels = {"rng": ["mwc64x", "mrg32k3a", "sobol"]} | dict.fromkeys(SWITCHES, (False, True))
    rows = [{"rng": rng} | {name: name in on.split() for name in SWITCHES} for rng, on in DESIGN]
    for first, second in itertools.combinations(levels, 2):
        for pair in itertools.product(levels[first], levels[second]):
            if not any((row[first], row[second]) == pair for row in rows):
                yield (first, second), pair


class Failure(Exception):
    pass


class Subject:
    """An example in a folder, beside a book whose second row is the example's own value."""

    def __init__(self, example, folder, counts):
        self.example, self.folder, self.counts = example, folder, counts
        (folder / "example.spl").write_text(example.source)
        number = float(example.value.rstrip("%")) / (100 if "%" in example.value else 1)
        (folder / "rows.csv").write_text(f"{example.parameter}\n{1.01 * number}\n{example.value}\n")
        self.run = cache(self.run)

    def run(self, rng, features, paths=PATHS):
        example = self.example
        options = {
            "f32": ["--precision=f32"],
            "antithetic": ["--antithetic"],
            "greeks": [f"--greeks={example.parameter}"],
            "quantiles": [f"--quantiles={LEVELS}"],
            "batch": ["--batch=rows.csv"],
            "tolerance": [f"--tolerance={TOLERANCE}", f"--paths={CAP}"],
            "bias": ["--bias"],
        }
        words = ["run", "example.spl", *example.words, "--format=json", f"--rng={rng}"]
        words += [f"--paths={paths}"]
        words += [word for name in sorted(features) for word in options.get(name, [])]
        words += [] if "device" in features else ["--device=reference"]
        words += [] if "batch" in features else [f"{example.parameter}={example.value}"]
        if "mpi" in features:
            done = mpirun([words, words], self.folder)
        else:
            done = splc(*words, cwd=self.folder)
        self.counts["runs of splc"] += 1
        if done.returncode or TABLE_NOTE.sub("", done.stderr):
            raise Failure(f"`splc {' '.join(words)}` gave status {done.returncode}:\n{done.stderr}")
        return json.loads(done.stdout.splitlines()[-1])

    def faults(self, rng, features):
        # It comes first, so that the ranks find their kernels in the driver's cache.
        alone = self.run(rng, features - {"batch", "mpi"})
        report = self.run(rng, features)
        yield from self.setting_faults(report, rng, features)
        yield from self.digit_faults(report, alone, rng, features)
        if "device" in features and "f32" not in features:
            yield from self.device_faults(report, self.run(rng, features - {"device"}))
        for index, output in enumerate(report["outputs"]):
            value, given = self.example.references[output["name"]]
            bounds = {
                "tol=": given.get("tol=", 0) + ROUNDING[report["precision"]] * abs(value),
                "below=": given.get("below=", 0),
                # The examples' own tests bound the noise more tightly, on many more paths.
                "stderr<": 0.2 * abs(value),
            }
            self.counts["means"] += 1
            for fault in output_faults(output, value, bounds, 1):
                yield f"`{output['name']}` {fault}"
            for feature, agrees in ("greeks", greeks_agree), ("quantiles", quantiles_agree):
                if feature not in features:
                    continue
                # Its seed is the same, as another would fit another exercise rule.
                plain = self.run("mwc64x", frozenset([feature]))["outputs"][index]
                for found, wanted in zip(output[feature], plain[feature], strict=True):
                    self.counts[feature] += 1
                    if not agrees(found, wanted):
                        yield f"`{output['name']}` has {found}, but alone {wanted}"

    def setting_faults(self, report, rng, features):
        is_random = "interval" in report["outputs"][0]
        paths = FIRST_LOOK if "tolerance" in features else PATHS
        wanted = {
            "rng": rng,
            "paths": paths if is_random else 1,
            "precision": "f32" if "f32" in features and is_random else "f64",
            "antithetic": "antithetic" in features or None,
            "tolerance_met": "tolerance" in features or None,
        }
        for key, value in wanted.items():
            if report.get(key) != value:
                yield f"`{key}` is {report.get(key)}, not {value}"
        if is_random and (report["device"] == "reference") == ("device" in features):
            yield f"it ran on {report['device']}"
        added = features & (ADDED_KEYS if is_random else ADDED_KEYS - {"bias"})
        if any(output.keys() & ADDED_KEYS != added for output in report["outputs"]):
            yield f"the outputs should have just {sorted(added)}"

    def device_faults(self, report, interpreted):
        for found, wanted in zip(estimates(report), estimates(interpreted), strict=True):
            self.counts["comparisons with the interpreter"] += 1
            if not math.isclose(found["mean"], wanted["mean"], rel_tol=BETWEEN_DEVICES):
                yield f"it has {found}, but the interpreter has {wanted}"

    def digit_faults(self, report, alone, rng, features):
        outputs = report["outputs"]
        bare = [{key: output[key] for key in output.keys() - ADDED_KEYS} for output in outputs]
        for found, simpler in [
            (outputs, alone),
            (
                bare,
                self.run(rng, features & {"device", "f32", "antithetic"}, paths=report["paths"]),
            ),
        ]:
            self.counts["comparisons of digits"] += simpler is not report
            if found != simpler["outputs"]:
                yield f"it has {found}, but a simpler run has {simpler['outputs']}"


def estimates(report):
    return [each for output in report["outputs"] for each in (output, *output.get("greeks", []))]


def greeks_agree(found, wanted):
    slack = STANDARD_ERRORS * math.hypot(found["stderr"], wanted["stderr"])
    return abs(found["mean"] - wanted["mean"]) <= slack + ROUNDING["f32"] * abs(wanted["mean"])


def quantiles_agree(found, wanted):
    """A 95% interval is 3.92 standard errors wide."""
    for figure, interval in ("value", "interval"), ("tail_mean", "tail_interval"):
        errors = [(each[interval][1] - each[interval][0]) / 3.92 for each in (found, wanted)]
        slack = STANDARD_ERRORS * math.hypot(*errors) + ROUNDING["f32"] * abs(wanted[figure])
        if not abs(found[figure] - wanted[figure]) <= slack:
            return False
    return True


def quick_rows(name):
    if name in SLOW_EXAMPLES:
        return []
    interpreted = [row for row in DESIGN if "f32" not in row[1]]
    turn = subjects.names().index(name) % len(interpreted)
    return DESIGN if name == QUICK_EXAMPLE else [interpreted[turn]]


def combinations(name, wants_all):
    """The rows for an example, with the feature `device` added to those that run there."""
    for rng, switches in DESIGN if wants_all else quick_rows(name):
        features = frozenset(switches.split())
        if "f32" not in features:
            yield rng, features
        if wants_all or name in ON_DEVICE:
            yield rng, features | {"device"}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--all", action="store_true", help="run every row on every example")
    parser.add_argument("names", nargs="*", default=subjects.names(), help="of examples")
    arguments = parser.parse_args()
    if missing := list(missing_pairs()):
        sys.exit(f"the design lacks {missing}")
    exit_without_device()
    lacking = set() if shutil.which("mpirun") and Path(f"{SPLC}-mpi").exists() else {"mpi"}

    counts, failed = Counter(), 0
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(subjects.FOLDER, folder, dirs_exist_ok=True)
            subject = Subject(subjects.read_example(name), Path(folder), counts)
            for rng, features in combinations(name, arguments.all):
                try:
                    faults = list(subject.faults(rng, features - lacking))
                except Failure as failure:
                    faults = [failure]
                counts["combinations"] += 1
                failed += bool(faults)
                for fault in faults:
                    print(f"{name}, {rng} {' '.join(sorted(features))}: {fault}", flush=True)
    print(*(f"{count} {what}" for what, count in counts.items()), f"{failed} failed", sep=", ")
    if lacking:
        print("there is no MPI, so every run had one process")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
