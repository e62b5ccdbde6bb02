"""How near each kernel comes to the device's rate of fused multiply-adds.

Oclgrind counts the instructions that the scalar kernel executes. The difference between two numbers
of paths leaves out what a launch costs. Each arithmetic operation is charged as one multiply-add,
which flatters no kernel: divisions and roots cost several, and integer work is not counted.
"""

import re
import shutil
import statistics
from collections import Counter
from functools import partial

from measure import SkippedError, default_device, output_of, peer, run_rounds, scaled
from workloads import asian, basket, european, heston, libor, note

MODELS = [module.MODEL for module in (asian, european, heston, basket, note, libor)]
COUNTED_STEPS = 2000
MOST_ROUNDS = 3
KINDS = {
    "fma": r"call (_Z3(fma|mad)|llvm\.fmuladd)",
    "multiply": r"fmul",
    "add": r"fadd|fsub",
    "divide": r"fdiv|call _Z4sqrt",
    "library": r"call _Z\d+(exp|log|sin|cos|tan|pow|erf|fmod)",
}


def arithmetic(listing):
    """Sums the lines of --inst-counts, such as `120 - fmul`, by kind."""
    counts = Counter()
    for count, instruction in re.findall(r"^ *(\d+) - (.*)", listing, re.MULTILINE):
        for kind, pattern in KINDS.items():
            if re.match(pattern, instruction):
                counts[kind] += int(count)
    return counts


def operations_a_step(build, model):
    paths = max(16, COUNTED_STEPS // model.steps)
    options = "--lanes", 1, "--device", "Oclgrind"
    few, many = (
        arithmetic(output_of("oclgrind", "--inst-counts", *model.splc(build, count, *options)))
        for count in (paths, 2 * paths)
    )
    return {kind: (many[kind] - few[kind]) / (paths * model.steps) for kind in KINDS}


def study(build, rounds):
    if not shutil.which("oclgrind"):
        raise SkippedError("it needs oclgrind")
    device = default_device(build)
    if device.kind == "reference":
        raise SkippedError("it needs an OpenCL device")
    peak = max(map(float, output_of(peer(build, "fma_rate"), device.name).split()))
    print(f"the device does {peak / 1e9:.1f} billion f64 multiply-adds a second")
    print("  operations a path-step; million path-steps a second, at the ceiling and as measured")
    headings = *KINDS, "all", "ceiling", "measured", "share"
    print(" " * 10 + "".join(f"{heading:>10}" for heading in headings))
    for model in MODELS:
        operations = operations_a_step(build, model)
        total = sum(operations.values())
        run = {"SPL": partial(model.time_spl, build, scaled(model.paths))}
        rate = statistics.median(run_rounds(run, min(rounds, MOST_ROUNDS))["SPL"])
        ceiling = peak / total / 1e6
        cells = "".join(f"{cell:10.1f}" for cell in (*operations.values(), total, ceiling, rate))
        print(f"  {model.name:<8}{cells}{rate / ceiling:10.0%}", flush=True)
