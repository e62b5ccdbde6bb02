#!/usr/bin/python3
"""Writes the expected values of the model tests and the examples, without running splc.

It needs Debian's quantlib-python and python3-scipy. The tests do not: they read what it wrote.
A `-- run:` line gets its `-- expect:` lines from the function that is named after its entry, or
after its file if it has none. That function takes the run's arguments and returns the outputs.
"""

import ast
import json
import re
import shlex
from itertools import takewhile
from pathlib import Path

import composed
import contracts
import distributions
import market
import models
import smiles
import swaps
from outputs import expectations

TESTS = Path(__file__).resolve().parents[1]
EXAMPLES = TESTS.parents[1] / "examples"
RUN = re.compile(r"^(-- run:(.*)\n)(?:-- expect:.*\n)*", re.MULTILINE)


def function_for(name):
    name = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name).replace("-", "_")
    modules = composed, contracts, market, models, smiles, swaps
    found = (getattr(module, name, None) for module in modules)
    return next(filter(callable, found), None)


def argument(word, folder):
    word = word.split("=")[-1]
    return folder / word[1:] if word[0] == "@" else ast.literal_eval(word.replace("%", "e-2"))


def rewrite(path):
    def expect(run):
        words = list(takewhile(lambda word: not word.startswith("--"), shlex.split(run[2])))
        function = function_for(words[0] if words else path.stem)
        if not function:
            return run[0]
        outputs = function(*(argument(word, path.parent) for word in words[1:]))
        lines = expectations(outputs, is_on_mesh="--method pde" in run[2])
        return run[1] + "".join(f"-- expect: {line}\n" for line in lines)

    path.write_text(RUN.sub(expect, path.read_text()))


def main():
    for path in [*TESTS.glob("*.spl"), *TESTS.glob("../contracts/*.spl"), *EXAMPLES.glob("*.spl")]:
        rewrite(path)
    rounds = (",\n ".join(map(json.dumps, cases)) for cases in distributions.rounds())
    (TESTS / "bins.json").write_text("[[" + "],\n[".join(rounds) + "]]\n")


if __name__ == "__main__":
    main()
