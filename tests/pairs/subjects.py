"""The examples, each with one of its numbers made the parameter `x` of an entry `main`."""

import re
from dataclasses import dataclass

from cases import read_bounds, read_runs
from splc import ROOT

FOLDER = ROOT / "examples"

# The number in `main` that becomes `x`. A Greek is taken by it, and a batch varies it.
NUMBERS = {
    "aggregate-loss": "25",
    "american-put": "36",
    "asian": "0.8",
    "autocallable": "4%",
    "barrier": "20%",
    "bermudan-swaption": "0.1",
    "bond": "3%",
    "digital": "110",
    "european": "20%",
    "libor": "20%",
    "lookback": "20%",
    "seasoned-asian": "103",
    "swap-exposure": "3.5%",
    "target-redemption": "1.10",
    "variance-swap": "0.04",
}
# These take arguments already: the parameter, its value, and the other words.
PARAMETERS = {
    "book": ("vol", "20%", "main 1 200 100 100 5% expiry=2028-01-15 today=2027-01-15"),
    "local-volatility": (
        "s",
        "100",
        "downAndOut @local-volatility.csv::rows @local-volatility.csv::columns"
        " @local-volatility.csv k=100 barrier=92 r=3% t=0.5 n=26",
    ),
}
# What stays of a run's own options. The others are the test's to choose.
KEPT_OPTIONS = ["--dt", "--training-paths"]


@dataclass
class Example:
    name: str
    source: str
    words: list
    parameter: str
    value: str
    references: dict  # for each output, its value and its bounds


def with_parameter(source, number):
    before, after = re.split(r"^main =", source, flags=re.MULTILINE)
    after, count = re.subn(rf"(?<= ){re.escape(number)}(?=\s)", "x", after, count=1)
    assert count == 1, f"`main` has no {number}"
    return f"{before}main x ={after}"


def read_example(name):
    path = FOLDER / f"{name}.spl"
    source, runs = path.read_text(), read_runs(path)
    if name in PARAMETERS:
        run = runs[0]
        parameter, value, words = PARAMETERS[name]
    else:
        run = next(run for run in runs if run.entry() == "main")
        parameter, value, words = "x", NUMBERS[name], ""
        source = with_parameter(source, value)
    options = [
        f"{a}={b}" for a, b in zip(run.words, run.words[1:], strict=False) if a in KEPT_OPTIONS
    ]
    references = {
        output: (float(reference), read_bounds(bounds))
        for output, reference, *bounds in run.demanded("expect")
    }
    return Example(name, source, words.split() + options, parameter, value, references)


def names():
    """Of every example that has a reference. A filter refuses most options: see tests/filter."""
    paths = [path for path in FOLDER.glob("*.spl") if "filtered" not in path.read_text()]
    return sorted(path.stem for path in paths if read_runs(path))
