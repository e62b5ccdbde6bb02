"""What the tests against exact filters share: how a case is run, and their sweep."""

import collections
import math
import random
import sys
import unittest

from splc import splc


def log_density(mean, variance, reading):
    return -(math.log(2 * math.pi * variance) + (reading - mean) ** 2 / variance) / 2


def run_entry(program, entry, arguments, paths=32768, seed=1):
    options = [f"--paths={paths}", f"--seed={seed}", "--dt=1", "--format=json"]
    return splc("run", program, entry, *arguments, *options)


def sweep(run, settings, errors, paths, seeds):
    counts = collections.defaultdict(collections.Counter)
    for seed in range(1, seeds + 1):
        for name, entry, arguments in settings(random.Random(seed)):
            done = run(entry, arguments, paths, seed)
            if done.returncode:
                counts[name]["refused" if "collapses" in done.stderr else done.stderr] += 1
                continue
            found = errors(done, entry, arguments)
            verdict = "wrong" if max(found) > 2.5 else "right"
            is_warned = "warning" in done.stderr
            counts[name][verdict + ", warned" * is_warned] += 1
            if not is_warned:
                counts["intervals"].update("held" if error <= 1 else "missed" for error in found)
    for name, count in sorted(counts.items()):
        print(name, dict(count))


def main(run, settings, errors):
    """`errors` gives a run's, in half-widths of its intervals."""
    if sys.argv[1:2] == ["sweep"]:
        sweep(run, settings, errors, int(sys.argv[2]), int(sys.argv[3]))
    else:
        unittest.main()
