"""The Greeks of digitals, daily barriers and autocallables have honest errors, from a day to ten
years and from deep out of the money to a hair from a threshold.

With a number as its argument, it prints a table for that many seeds and more paths, and compares
the errors with those of bumps."""

import csv
import json
import math
import statistics
import sys
import unittest
from dataclasses import dataclass
from pathlib import Path

from splc import exit_without_device, splc

HERE = Path(__file__).parent
TRADES = list(csv.DictReader((HERE / "sweep.csv").read_text().splitlines()))
GREEKS = "s", "v", "t", "s:s"
BARRIERS = "byMinimum", "byFlag", "byState", "byDates"
GENERATORS = {"default": [], "Sobol": ["--rng=sobol"]}


@dataclass
class Outcome:
    label: str
    product: str
    greek: str
    miss: float  # in standard errors
    is_inside: bool
    error: float


def outcomes_of(entry, trades, *options):
    rows = "\n".join(["s,v,t,n", *(",".join(trade[x] for x in "svtn") for trade in trades)])
    dt = "1/252" if entry in BARRIERS else "inf"
    words = entry, "--batch=-", f"--dt={dt}", "--greeks=" + ",".join(GREEKS), *options
    done = splc("run", HERE / "sweep.spl", *words, "--format=json", "--decimal=point", typed=rows)
    assert done.returncode == 0, done.stderr
    for trade, line in zip(trades, done.stdout.splitlines(), strict=True):
        for greek in json.loads(line)["outputs"][0]["greeks"]:
            truth, (low, high) = float(trade["/" + greek["wrt"]]), greek["interval"]
            error = greek.get("widened_stderr", greek["stderr"])
            error = math.inf if error is None else error
            miss = abs(greek["mean"] - truth) / error if error else math.inf
            label = f"{entry} {' '.join([*(trade[x] for x in 'svtn'), *options])}: {truth}, {greek}"
            is_inside = (low is None or low <= truth) and (high is None or truth <= high)
            yield Outcome(label, trade["product"], greek["wrt"], miss, is_inside, error)


def sweep(seeds, paths, most_days, *options):
    """A seed writes its barriers in two of the ways. They get fewer paths over many days."""
    for seed in seeds:
        batches = {}
        for i, trade in enumerate(TRADES):
            is_barrier, days = trade["product"] == "barrier", int(trade["n"])
            entry = BARRIERS[2 * (seed % 2) + i % 2] if is_barrier else trade["product"]
            if days <= most_days:
                share = 8 if days > 1000 else 2 if days > 50 else 1
                batches.setdefault((entry, paths // share), []).append(trade)
        for (entry, own), trades in batches.items():
            yield from outcomes_of(entry, trades, f"--seed={seed}", f"--paths={own}", *options)


def share_inside(outcomes):
    return statistics.fmean(outcome.is_inside for outcome in outcomes)


def print_table(seeds):
    print("generator product      Greek  count  inside  worst miss  error / that of bumps")
    for name, options in GENERATORS.items():
        own = list(sweep(seeds, 65536, math.inf, *options))
        bumped = list(sweep(seeds[:1], 65536, math.inf, *options, "--greek-method=bump"))
        for key in dict.fromkeys((outcome.product, outcome.greek) for outcome in own):
            found, others = ([o for o in x if (o.product, o.greek) == key] for x in (own, bumped))
            ratios = [a.error / b.error for a, b in zip(found, others, strict=False) if b.error]
            print(
                f"{name:9} {key[0]:12} {key[1]:5} {len(found):6} {share_inside(found):7.1%}",
                f"{max(outcome.miss for outcome in found):11.1f} ",
                f"median {statistics.median(ratios):.2f}, most {max(ratios):.2f}",
            )
        print(*(outcome.label for outcome in own if outcome.miss > 5), sep="\n", flush=True)


class Sweep(unittest.TestCase):
    def test_intervals_hold_the_truth(self):
        for seed, (name, options) in enumerate(GENERATORS.items()):
            with self.subTest(name):
                outcomes = list(sweep([seed], 32768, 63, *options))
                self.assertEqual([outcome.label for outcome in outcomes if outcome.miss > 5], [])
                self.assertGreaterEqual(share_inside(outcomes), 0.9)


if __name__ == "__main__":
    exit_without_device()
    if sys.argv[1:] and sys.argv[1].isdigit():
        print_table(range(1, 1 + int(sys.argv[1])))
    else:
        unittest.main()
