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


def against_cuda(model, precision, rounds, seconds):
    option = f"--precision={precision}"
    paths = paths_for(model, option, seconds)
    contenders = {"SPL": partial(spl_rate, model, paths, option)}
    peer = ["", ""]
    if model.name in cuda.MODELS and not PEERS.exists():
        peer[0] = "not packed"
    elif model.name in cuda.MODELS and default_device(ROOT).kind == "gpu" and cuda.gpu_name(PEERS):
        contenders["CUDA"] = partial(cuda_rate, model, paths, precision)
    elif model.name in cuda.MODELS:
        cuda_rate(model, HOST_PATHS, precision, "host")
        peer[0] = "not timed; right on the host"
    rates = run_rounds(contenders, rounds)
    if "CUDA" in rates:
        peer = [figure(rates["CUDA"]), ratios(rates["SPL"], rates["CUDA"])]
    return [precision, f"{paths:,}", figure(rates["SPL"]), *peer]


def with_option(model, option, rounds, seconds):
    paths = paths_for(model, option, seconds)
    contenders = {each: partial(spl_rate, model, paths, each) for each in (option, "--rng=mwc64x")}
    slower, plain = run_rounds(contenders, rounds).values()
    return [f"`{option}`", f"{paths:,}", ratios(plain, slower)]


def cells_of(task, rounds, seconds):
    name, _, variant = task.partition(" ")
    module = importlib.import_module(f"workloads.{name}")
    if not variant:
        workload = module.workload(ROOT)
        (times,) = run_rounds({"SPL": workload.contenders["SPL"]}, rounds).values()
        return [f"`{name}`", workload.title, figure(times)]
    measure = against_cuda if variant in cuda.PRECISIONS else with_option
    return [f"`{name}`", *measure(module.MODEL, variant, rounds, seconds)]


if __name__ == "__main__":
    try:
        print("|", " | ".join(cells_of(sys.argv[3], int(sys.argv[1]), float(sys.argv[2]))), "|")
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
