"""Times the benchmark's workloads on the chosen device, beside the CUDA pricers.

Usage: timings.py ROUNDS SECONDS TASK. It prints one row of a table in Markdown. Each result is
checked as in the benchmark, before its time counts. A task is a process of its own, so that run.py
can end one that hangs.
"""

import importlib
import statistics
import sys
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "bench"))

import cuda
from measure import FEWEST_PATHS, ROOT, BenchmarkError, default_device, report_of, run_rounds

PEERS = ROOT / "bin/cuda_peers"
OTHER_MODELS = "european", "basket", "note", "localvol"
OPTIONS = [
    "asian --rng=sobol",
    "asian --antithetic",
    "asian --quantiles=99%",
    "asian --greeks=s,r,v",
    "asian --bias",
    "libor --greeks=curve",
]
# The heads of the tables, each with its tasks. Those with a peer come first.
TABLES = {
    "| workload | precision | paths | SPL's rate | CUDA's rate | SPL over CUDA |": [
        f"{name} {precision}"
        for names in (cuda.MODELS, OTHER_MODELS)
        for precision in cuda.PRECISIONS
        for name in names
    ],
    "| workload | option | paths | time, as a multiple of the price's alone |": OPTIONS,
    "| workload | what | milliseconds |": ["bermudan"],
}
HOST_PATHS = 20_000


def figure(values):
    """The median, and the range in brackets."""
    middle = statistics.median(values)
    decimals = 0 if middle >= 100 else 1 if middle >= 10 else 2
    median, low, high = (f"{each:,.{decimals}f}" for each in (middle, min(values), max(values)))
    return f"{median} ({low} to {high})"


def ratios(above, below):
    return figure([a / b for a, b in zip(above, below, strict=True)])


def spl_rate(model, paths, option):
    return model.rate("SPL", report_of(*model.splc(ROOT, paths, option)), paths)


def cuda_rate(model, paths, precision, place="gpu"):
    return model.rate("CUDA", cuda.price(PEERS, place, precision, model, paths), paths)


def paths_for(model, option, seconds):
    """As many as take SPL about that long. A short run understates the rate, so this repeats."""
    paths = max(FEWEST_PATHS, model.paths // 16)
    while True:
        taken = paths * model.steps / 1e6 / spl_rate(model, paths, option)
        paths = max(FEWEST_PATHS, int(float(f"{paths * min(seconds / taken, 200):.2g}")))
        if taken > seconds / 2:
            return paths


def against_cuda(model, precision, rounds, seconds, faults):
    """A fault of the peer is added to `faults`, and does not cost SPL its figure."""
    option = f"--precision={precision}"
    paths = paths_for(model, option, seconds)
    own = {"SPL": partial(spl_rate, model, paths, option)}
    remark = "not packed" if model.name in cuda.MODELS else ""
    try:
        if remark and PEERS.exists():
            if default_device(ROOT).kind == "gpu" and cuda.gpu_name(PEERS):
                both = own | {"CUDA": partial(cuda_rate, model, paths, precision)}
                ours, theirs = run_rounds(both, rounds).values()
                return [precision, f"{paths:,}", figure(ours), figure(theirs), ratios(ours, theirs)]
            cuda_rate(model, HOST_PATHS, precision, "host")
            remark = "not timed; right on the host"
    except BenchmarkError as error:
        faults.append(error)
        remark = "failed"
    return [precision, f"{paths:,}", figure(run_rounds(own, rounds)["SPL"]), remark, ""]


def with_option(model, option, rounds, seconds):
    paths = paths_for(model, option, seconds)
    contenders = {each: partial(spl_rate, model, paths, each) for each in (option, "--rng=mwc64x")}
    slower, plain = run_rounds(contenders, rounds).values()
    return [f"`{option}`", f"{paths:,}", ratios(plain, slower)]


def cells_of(task, rounds, seconds, faults):
    name, _, variant = task.partition(" ")
    module = importlib.import_module(f"workloads.{name}")
    if not variant:
        workload = module.workload(ROOT)
        (times,) = run_rounds({"SPL": workload.contenders["SPL"]}, rounds).values()
        return [f"`{name}`", workload.title, figure(times)]
    measure = partial(against_cuda, faults=faults) if variant in cuda.PRECISIONS else with_option
    return [f"`{name}`", *measure(module.MODEL, variant, rounds, seconds)]


def main(rounds, seconds, task):
    faults = []
    try:
        print("|", " | ".join(cells_of(task, int(rounds), float(seconds), faults)), "|")
    except BenchmarkError as error:
        faults.append(error)
    return "\n".join(f"error: {fault}" for fault in faults) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
