"""Times SPL beside its peers. docs/performance.md gives the method.

A workload is a file in workloads/ whose `workload(build)` returns a `measure.Workload`.
"""

import argparse
import importlib
import os
import statistics
import sys
from pathlib import Path

from measure import BenchmarkError, output_of

WORKLOADS = sorted(path.stem for path in Path(__file__).parent.glob("workloads/*.py"))


def run_rounds(contenders, rounds):
    """Interleaved, so that a slow spell of the machine falls on every contender."""
    names = list(contenders)
    figures = {name: [] for name in names}
    for name in names:
        contenders[name]()  # fills the caches, the driver's cache of kernels among them
    for turn in range(rounds):
        first = turn % len(names)
        for name in names[first:] + names[:first]:
            figures[name].append(contenders[name]())
    return figures


def summary(values, decimals):
    median, low, high = (f"{f(values):.{decimals}f}" for f in (statistics.median, min, max))
    return f"{median:>8}  {f'({low} to {high})':<20}"


def print_figures(workload, figures):
    own, *peers = figures
    width = max(map(len, figures))
    print(f"  median (range), in {workload.unit}" + "; how many times faster SPL is" * bool(peers))
    for name, values in figures.items():
        pairs = zip(figures[own], values, strict=True)
        ratios = [a / b if workload.is_rate else b / a for a, b in pairs]
        line = f"  {name:<{width}}{summary(values, 1)}{summary(ratios, 2) if name != own else ''}"
        print(line.rstrip(), flush=True)


def print_machine(build):
    devices = output_of(build / "splc", "devices").splitlines()
    chosen = next(line for line in devices if line.endswith("(default)"))
    print("device:", chosen.split(maxsplit=2)[2].removesuffix(" (default)"))
    print(f"{len(os.sched_getaffinity(0))} processors, load {os.getloadavg()[0]:.2f}")


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path, help="a Meson build folder")
    parser.add_argument("workloads", nargs="*", help=f"of {', '.join(WORKLOADS)}; default: all")
    parser.add_argument("--rounds", type=int, default=7, help="default: %(default)s")
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.workloads) - set(WORKLOADS):
        parser.error(f"there is no workload `{name}`; choose from {', '.join(WORKLOADS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def main():
    arguments = read_arguments()
    build = arguments.build.resolve()
    output_of("ninja", "-C", build, "splc", "bench-peers")
    print_machine(build)
    for name in arguments.workloads or WORKLOADS:
        workload = importlib.import_module(f"workloads.{name}").workload(build)
        print(f"\n{name}: {workload.title}", flush=True)
        print_figures(workload, run_rounds(workload.contenders, arguments.rounds))


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
