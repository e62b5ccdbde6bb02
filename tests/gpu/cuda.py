"""Builds the CUDA pricers in peers/, and runs them."""

import shutil
from pathlib import Path

from measure import ROOT, attempt, output_of, report_of

MODELS = "asian", "heston", "libor"
PRECISIONS = "f64", "f32"


def find_nvcc():
    return shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")


def build(program, architecture="all-major"):
    """CUDA's runtime is linked in, so the program needs nothing of NVIDIA's but the driver. Fast
    maths changes single precision only."""
    sources = Path(__file__).resolve().parent / "peers/main.cu", ROOT / "tests/bench/peers/peer.c"
    options = "-O3", "--use_fast_math", f"-arch={architecture}", "--threads=0"
    output_of(find_nvcc(), *options, *sources, "-o", program)


def gpu_name(program):
    """None if CUDA finds no GPU."""
    done = attempt(program)
    return None if done.returncode else done.stdout.strip()


def price(program, place, precision, model, paths):
    """`place` is "gpu" or "host". The report is not yet checked."""
    _, *terms = model.c_command(program, paths)
    return report_of(program, place, precision, model.name, *terms)
