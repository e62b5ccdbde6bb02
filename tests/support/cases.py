#!/usr/bin/env python3
"""Runs SPL files whose comments say what must come out.

Usage: cases.py [--reference] FILE_OR_FOLDER...

A comment that starts a run, on a line of its own or after code:

    -- run: ENTRY ARG... OPTION...     `splc run` on this file, from its folder
    -- eval: EXPRESSION                `splc eval` on the rest of the line

The comments after it say what that run must do:

    -- expect: OUTPUT VALUE [tol=X] [below=X] [stddev=X] [stderr=X] [stderr<X]
    -- expect: OUTPUT VALUE within=X   a bound that no standard error widens, as for a fit's miss
    -- expect: OUTPUT/PARAMETER VALUE [method=WORD] ...     a Greek, with the same bounds
    -- expect: OUTPUT@LEVEL VALUE ...  a quantile, whose interval gives its standard error
    -- steps: N                        the grid has N steps
    -- taken: N                        a path takes N steps
    -- warns: REGEX...                 it succeeds, and standard error matches each
    -- fails: STATUS REGEX...          it prints no result, and standard error matches each

A mean must lie within 4.5 standard errors of VALUE, plus `tol` for bias, plus `below` on the low
side. So that noise cannot pass, the standard error must be under `stderr<`, by default 2% of VALUE
(0.02 for 0). `stddev=` must hold to 3% and `stderr=` to 10%. A run that succeeds must leave
standard error empty, unless it `warns`. Words are split and quoted as in a shell. Many cases check
an identity, so the note that an output was the same on every path is allowed.
A result of finite differences must also lie within three times its own `error`.

The interpreter is slow, so with --reference a run that names no --paths gets fewer than the
default, and what is asked of its standard error is scaled to match.
"""

import argparse
import json
import math
import os
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from splc import exit_without_device, splc

STANDARD_ERRORS = 4.5
DEFAULT_PATHS = 1_000_000
REFERENCE_PATHS = 40_000
DIRECTIVE = re.compile(r"(?:^|\s)-- (run|eval|expect|steps|taken|warns|fails):(.*)")
SAME_ON_EVERY_PATH = re.compile(r"note: .* was the same on every path.*\nhint: .*\n")


@dataclass
class Run:
    path: Path
    line: int
    words: list
    demands: list = field(default_factory=list)

    def entry(self):
        """Its name, or the expression."""
        if self.words[0] == "eval":
            return self.words[1]
        return next((word for word in self.words[2:3] if word.isidentifier()), "main")

    def demanded(self, kind):
        return [words for found, words in self.demands if found == kind]


def read_runs(path):
    runs = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not (match := DIRECTIVE.search(line)):
            continue
        kind, rest = match.groups()
        if kind == "run":
            runs.append(Run(path, number, ["run", path.name, *shlex.split(rest)]))
        elif kind == "eval":
            runs.append(Run(path, number, ["eval", rest.strip()]))
        elif runs:
            runs[-1].demands.append((kind, shlex.split(rest)))
        else:
            sys.exit(f"{path}:{number}: `{kind}` comes before any `run`")
    return runs


def read_bounds(words):
    bounds = {}
    for word in words:
        match = re.fullmatch(r"(tol=|within=|below=|stddev=|stderr=|stderr<|method=)(.+)", word)
        if not match:
            raise ValueError(f"`{word}` is no bound")
        bounds[match[1]] = match[2] if match[1] == "method=" else float(match[2])
    return bounds


def output_faults(output, value, bounds, noise):
    """`noise` is the factor by which using fewer paths raises the standard error."""
    if output.get("method") != bounds.get("method=", output.get("method")):
        yield f"is by the method {output.get('method')}, not {bounds['method=']}"
    error = output["stderr"]
    if output["mean"] is None or error is None:
        yield "has no value or no standard error"
        return
    rounding = bounds.get("tol=", 0) / 10
    if abs(output["mean"] - value) > 3 * output.get("error", math.inf) + rounding:
        yield f"is {output['mean']}, not {value}, yet claims an error of {output['error']:.2g}"
    if "within=" in bounds:
        if not abs(output["mean"] - value) <= bounds["within="]:
            yield f"is {output['mean']}, not within {bounds['within=']} of {value}"
        return
    slack = STANDARD_ERRORS * error + bounds.get("tol=", 1e-12 * max(1, abs(value)))
    if not -slack - bounds.get("below=", 0) <= output["mean"] - value <= slack:
        yield f"is {output['mean']} ± {error:.2g}, not {value}"
    if error / noise > bounds.get("stderr<", 0.02 * (abs(value) or 1)):
        yield f"is too noisy, with a standard error of {error:.2g}"
    stddev = output.get("stddev", math.inf)
    for key, found, share in ("stddev=", stddev, 0.03), ("stderr=", error / noise, 0.1):
        if key in bounds and abs(found - bounds[key]) > share * bounds[key] + 1e-12:
            yield f"has {key}{found}, not {bounds[key]}"


def report_faults(run, report, noise):
    outputs = {output["name"]: output for output in report["outputs"]}
    for output in report["outputs"]:
        outputs |= {f"{output['name']}/{greek['wrt']}": greek for greek in output.get("greeks", [])}
        for quantile in output.get("quantiles", []):
            low, high = quantile["interval"]
            error = None if None in (low, high) else (high - low) / (2 * 1.96)
            name = f"{output['name']}@{quantile['p']:g}"
            outputs[name] = {"mean": quantile["value"], "stderr": error}
    for name, value, *words in run.demanded("expect"):
        if name not in outputs:
            yield f"there is no output `{name}`"
            continue
        for fault in output_faults(outputs[name], float(value), read_bounds(words), noise):
            yield f"`{name}` {fault}"
    for (steps,) in run.demanded("steps"):
        if report["steps"] != int(steps):
            yield f"the grid has {report['steps']} steps, not {steps}"
    for (steps,) in run.demanded("taken"):
        if report["steps_taken"] != int(steps):
            yield f"a path takes {report['steps_taken']} steps, not {steps}"


def faults(run, on_reference):
    if not run.demands:
        yield "nothing is expected of this run"
    options, noise = ["--format=json"], 1
    if on_reference:
        options.append("--device=reference")
        if not any(word.startswith("--paths") or word == "pde" for word in run.words):
            options.append(f"--paths={REFERENCE_PATHS}")
            noise = math.sqrt(DEFAULT_PATHS / REFERENCE_PATHS)
    # Short runs would otherwise stay in the interpreter.
    device = {"SPL_DEVICE": os.environ.get("SPL_DEVICE") or "best"}
    done = splc(*options, *run.words, cwd=run.path.parent, env=device)

    failures = run.demanded("fails")
    status = int(failures[0][0]) if failures else 0
    patterns = [pattern for _, *words in failures for pattern in words]
    patterns += [pattern for words in run.demanded("warns") for pattern in words]
    if done.returncode != status or (status and done.stdout):
        yield f"wanted status {status}, got {done.returncode}:\n{done.stderr}{done.stdout}"
        return
    for pattern in patterns:
        if not re.search(pattern, done.stderr, re.IGNORECASE):
            yield f"standard error lacks {pattern!r}:\n{done.stderr}"
    if not status:
        if SAME_ON_EVERY_PATH.sub("", done.stderr) and not patterns:
            yield f"standard error is not empty:\n{done.stderr}"
        yield from report_faults(run, json.loads(done.stdout), noise)


def waves(runs):
    """The first run of each entry, and then the rest, which find its kernel in the cache."""
    first, rest = {}, []
    for run in runs:
        if first.setdefault((run.path, run.entry()), run) is not run:
            rest.append(run)
    return list(first.values()), rest


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reference", action="store_true", help="use the interpreter")
    parser.add_argument("places", nargs="+", type=Path)
    arguments = parser.parse_args()
    if not arguments.reference:
        exit_without_device()

    runs = [
        run
        for place in arguments.places
        for path in (sorted(place.rglob("*.spl")) if place.is_dir() else [place])
        for run in read_runs(path)
    ]
    failed = 0
    with ThreadPoolExecutor(min(os.cpu_count(), 4)) as pool:
        for wave in waves(runs):
            found = pool.map(lambda run: list(faults(run, arguments.reference)), wave)
            for run, messages in zip(wave, found, strict=True):
                failed += bool(messages)
                for message in messages:
                    print(f"{run.path}:{run.line}: {message}", flush=True)
    print(f"{len(runs) - failed} of {len(runs)} runs passed")
    return 1 if failed or not runs else 0


if __name__ == "__main__":
    sys.exit(main())
