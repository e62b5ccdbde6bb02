"""Times SPL beside its peers. docs/performance.md gives the method.

A workload is a file in workloads/ whose `workload(build)` returns a `measure.Workload`. A study is
a file in studies/ whose `study(build, rounds)` prints its findings.
"""

import argparse
import importlib
import math
import os
import sys
from pathlib import Path

import chart
import libraries
from measure import (
    SETTINGS,
    BenchmarkError,
    SkippedError,
    default_device,
    output_of,
    processors,
    run_rounds,
    summary,
)

WORKLOADS, STUDIES = (
    sorted(path.stem for path in Path(__file__).parent.glob(f"{folder}/*.py"))
    for folder in ("workloads", "studies")
)
ONLY_ON_REQUEST = {"paper"}


def speed_ratios(workload, faster, slower):
    return [a / b if workload.is_rate else b / a for a, b in zip(faster, slower, strict=True)]


def run_workload(workload, rounds):
    """Returns how many times faster SPL was than each peer, in each round."""
    print(workload.title, flush=True)
    skipped = {}
    figures = run_rounds(workload.contenders, rounds, skipped)
    own = next(iter(workload.contenders))
    if own in skipped:
        raise SkippedError(skipped[own])
    variants = [name for name in figures if name != own and name.startswith("SPL ")]
    ratios = {
        name: speed_ratios(workload, figures[own], values)
        for name, values in figures.items()
        if name not in (own, *variants)
    }

    print(f"  median (range), in {workload.unit}" + "; how many times faster SPL is" * bool(ratios))
    width = max(map(len, workload.contenders))
    for name in workload.contenders:
        cells = f"  skipped: {skipped[name]}" if name in skipped else summary(figures[name], 1)
        if name in ratios:
            cells += summary(ratios[name], 2)
        elif name in variants:
            gain = summary(speed_ratios(workload, figures[name], figures[own]), 2)
            cells += f"  runs at {' '.join(gain.split())} times the speed of {own}"
        print(f"  {name:<{width}}{cells}".rstrip(), flush=True)
    return ratios


def print_machine(build):
    machine = f"{default_device(build).name}, {len(processors())} processors"
    print(f"device: {machine}, load {os.getloadavg()[0]:.2f}")
    found = {name: libraries.find(name) for name in libraries.MODULES}
    print("peers:", ", ".join(f"{name} {it[1] if it else 'missing'}" for name, it in found.items()))
    if SETTINGS.scale != 1:
        machine += f", at {SETTINGS.scale:g} times the usual sizes"
    return machine


def read_arguments():
    names = ", ".join(WORKLOADS + STUDIES)
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("build", type=Path, help="a Meson build folder")
    add("names", nargs="*", help=f"of {names}; default: all but {', '.join(ONLY_ON_REQUEST)}")
    add("--rounds", type=int, default=5, help="default: %(default)s")
    add("--scale", type=float, default=1, help="multiplies the paths and rows; default: 1")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the ratios; convergence.svg too")
    add("--install-peers", action="store_true", help="first put JAX, Numba and QuantLib in BUILD")
    add("--python", metavar="PATH", help="a Python that has those libraries already")
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.names) - {*WORKLOADS, *STUDIES}:
        parser.error(f"there is no `{name}`; choose from {names}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not 0 < arguments.scale < math.inf:
        parser.error("--scale must be above 0")
    if arguments.python and not os.access(arguments.python, os.X_OK):
        parser.error(f"--python: there is no program at {arguments.python}")
    if arguments.chart and not os.access(arguments.chart.parent, os.W_OK):
        parser.error(f"--chart: cannot write in {arguments.chart.parent}")
    return arguments


def main():
    arguments = read_arguments()
    build = arguments.build.resolve()
    SETTINGS.scale = arguments.scale
    # Short runs would otherwise stay in the interpreter.
    os.environ.setdefault("SPL_DEVICE", "best")
    SETTINGS.python = arguments.python or libraries.environment_python(build)
    if arguments.install_peers:
        libraries.install(build)
    output_of("ninja", "-C", build, "splc", "bench-peers")
    SETTINGS.chart, SETTINGS.machine = arguments.chart, print_machine(build)
    ratios = {}

    for name in arguments.names or [n for n in WORKLOADS + STUDIES if n not in ONLY_ON_REQUEST]:
        print(f"\n{name}: ", end="", flush=True)
        try:
            if name in STUDIES:
                importlib.import_module(f"studies.{name}").study(build, arguments.rounds)
                continue
            workload = importlib.import_module(f"workloads.{name}").workload(build)
            if found := run_workload(workload, arguments.rounds):
                ratios[name] = found
        except SkippedError as reason:
            print(f"skipped: {reason}")

    if arguments.chart and ratios:
        arguments.chart.write_text(chart.draw(ratios, SETTINGS.machine), encoding="utf-8")
    elif arguments.chart:
        print(f"\nno peer ran, so {arguments.chart} was not written")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
