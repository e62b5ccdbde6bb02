"""Checks generated programs, path by path. docs/testing.md says how to use it."""

import argparse
import collections
import math
import os
import subprocess
import sys
from pathlib import Path

import programs
from meaning import GRID, DrawError, trace_of
from splc import exit_without_device

TOLERANCE = 1e-9
# PoCL then builds five times as fast. What is on trial is the kernel's text, not the driver.
QUICK_BUILDS = {"POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable -Dalways_inline=noinline"}


def gathered(outputs, name, shape):
    if not shape:
        return outputs[name][-1]
    return [gathered(outputs, f"{name}[{i}]", shape[1:]) for i in range(shape[0])]


def differences(outputs, name, wanted):
    if isinstance(wanted, list):
        for i, part in enumerate(wanted):
            yield from differences(outputs, f"{name}[{i}]", part)
        return
    found = outputs[name][-1]
    is_close = math.isclose(found, wanted, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    if not (is_close or (math.isnan(found) and math.isnan(wanted))):
        yield f"unoptimised: `{name}` is {found} on the last path, but Python has {wanted}"


def faults_of_meaning(outputs, prefix, program, arguments):
    """Python goes on from the program's own samples, and checks those that it can work out."""
    values = dict(arguments)
    for name, (kind, meaning) in program.bindings.items():
        is_trace = "trace" in kind
        try:
            wanted = meaning(values)
            yield from differences(
                outputs, prefix + name, [*map(wanted, GRID)] if is_trace else wanted
            )
        except DrawError:
            pass
        found = gathered(outputs, prefix + name, (len(GRID), *kind[1:]) if is_trace else kind)
        values[name] = trace_of(found.copy, kind[1:]) if is_trace else found
    for name, meaning in program.results.items():
        yield from differences(outputs, prefix + name, meaning(values))


class Checker:
    def __init__(self, compare, paths, backends):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([compare, str(paths), *backends], text=True, **pipes)
        self.counts = collections.Counter()

    def ask(self, settings, source):
        lines = "".join(f"{name} {value}\n" for name, value in settings.items())
        print(lines, source, sep="\n", end="\0", file=self.process.stdin, flush=True)
        outputs, faults = {}, []
        while (line := self.process.stdout.readline()) != "\n":
            if not line:
                sys.exit(f"compare ended with status {self.process.wait()} on\n{lines}\n{source}")
            if line.startswith("!"):
                faults.append(line[1:].strip())
            else:
                name, *numbers = line.split()
                outputs[name] = [*map(float.fromhex, numbers)]
        return outputs, faults

    def check(self, seeds):
        """Returns whether all was well with these programs, packed into one entry."""
        made = {seed: programs.program(seed) for seed in seeds}
        arguments, source = programs.arguments(seeds[0]), programs.source(made)
        settings = programs.settings(seeds[0]) | arguments
        outputs, faults = self.ask(settings, source)
        for seed, program in made.items():
            if outputs and program.is_open and not settings["half_steps"]:
                faults += faults_of_meaning(outputs, f"p{seed}.", program, arguments)
                self.counts["open"] += 1
        self.counts["programs"] += len(made)
        for numbers in outputs.values():
            self.counts["values"] += len(numbers)
            self.counts["nan"] += sum(map(math.isnan, numbers))
        if faults:
            print(f"-- seeds {seeds.start}:{seeds.stop}", *faults[:3], settings, sep="\n-- ")
            print(source, flush=True)
        return not faults

    def close(self):
        self.process.stdin.close()
        return self.process.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compare", type=Path, help="the program built from compare.c")
    parser.add_argument("seeds", help="FIRST:END")
    parser.add_argument("--lanes", nargs="+", default=[], help="also run kernels of these widths")
    parser.add_argument("--pack", type=int, default=1, help="programs in one entry")
    parser.add_argument("--paths", type=int, default=4)
    parser.add_argument("--quick", action="store_true", help="have PoCL optimise nothing")
    options = parser.parse_args()
    if options.lanes:
        exit_without_device()
    if options.quick:
        os.environ.update(QUICK_BUILDS)

    seeds = range(*map(int, options.seeds.split(":")))
    checker = Checker(options.compare.resolve(), options.paths, ["reference", *options.lanes])
    packs = [seeds[i : i + options.pack] for i in range(0, len(seeds), options.pack)]
    failed = sum(not checker.check(pack) for pack in packs)
    counts = checker.counts
    print(
        f"{failed} of {len(packs)} entries failed: {counts['programs']} programs,",
        f"{counts['open']} also in Python; {counts['values']} values, {counts['nan']} of them NaN",
    )
    # NaN spreads, and would hide faults if it were everywhere.
    is_telling = 3 * counts["nan"] < counts["values"]
    return 1 if checker.close() or failed or not is_telling else 0


if __name__ == "__main__":
    sys.exit(main())
