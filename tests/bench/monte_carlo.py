"""A Monte Carlo model, and how each contender is asked to price it."""

import json
import math
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import libraries
from measure import (
    Reference,
    Workload,
    check,
    peer,
    report_of,
    scaled,
)

PROGRAMS = Path(__file__).resolve().parent / "programs"
# With a multiple of this many paths, JAX wastes no part of a chunk.
WHOLE_CHUNKS = 8192


@dataclass
class Model:
    name: str  # of its peers
    title: str
    program: Path
    entry: str
    arguments: list
    steps: int
    dt: str
    reference: Reference
    paths: int  # for SPL and tuned C, which then takes about a second on two cores
    # The Python libraries that apply, each with the share of the paths that it is given.
    libraries: dict[str, float] = field(default_factory=lambda: {"JAX": 0.1, "Numba": 0.2})

    def rate(self, name, report, paths):
        """In million path-steps a second, if the result is right."""
        # SPL counts the steps of its time grid, which a model may do without.
        steps = self.reference.steps if name.startswith("SPL") else self.steps
        check(name, report, replace(self.reference, steps=steps), paths)
        return paths * self.steps / report["seconds"]["run"] / 1e6

    def splc(self, build, paths, *options):
        arguments = map(json.dumps, self.arguments)
        settings = "--paths", paths, "--dt", self.dt, "--format", "json"
        return build / "splc", "run", self.program, self.entry, *arguments, *settings, *options

    def time_spl(self, build, paths):
        return self.rate("SPL", report_of(*self.splc(build, paths)), paths)

    def time_f32(self, build, paths):
        report = report_of(*self.splc(build, paths, "--precision", "f32"))
        return self.rate("SPL f32", report, paths)

    def c_command(self, path, paths):
        return path, paths, self.steps, *flattened(self.arguments)

    def time_c(self, path, paths):
        return self.rate(path.name, report_of(*self.c_command(path, paths)), paths)

    def time_library(self, library, paths):
        report = libraries.ask(library, self.name, paths, self.steps, *self.arguments)
        return self.rate(library, report, paths)

    def tuned_c(self, build):
        return peer(build, f"{self.name}_tuned", vectorised=("exp", "log", "sin", "cos"))

    def workload(self, build):
        paths = scaled(self.paths)
        contenders = {
            "SPL": partial(self.time_spl, build, paths),
            "SPL f32": partial(self.time_f32, build, paths),
            "tuned C": partial(self.time_c, self.tuned_c(build), paths),
        }
        for library, share in self.libraries.items():
            chunks = math.ceil(scaled(self.paths * share) / WHOLE_CHUNKS)
            contenders[library] = partial(self.time_library, library, chunks * WHOLE_CHUNKS)
        return Workload(self.title, "million path-steps a second", True, contenders)


def flattened(numbers):
    if not isinstance(numbers, list):
        return [numbers]
    return [number for part in numbers for number in flattened(part)]
