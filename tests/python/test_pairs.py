"""The examples from Python: by both methods, with Greeks, in a batch and after pickling.

Each must give splc's digits. With `--all` it takes every example, and otherwise a few quick ones.
"""

import pickle
import sys
import unittest

import splrt
from splc import ROOT, SplcTest

sys.path.append(str(ROOT / "tests/pairs"))
import subjects

QUICK = ["european", "aggregate-loss", "target-redemption"]
ALL = "--all" in sys.argv


def methods(example):
    yield {"paths": 2048}
    yield {"paths": 2048, "rng": "sobol", "quantiles": 0.9}
    if "`--method pde` prices it" in example.source and "make that slow" not in example.source:
        reference = max(abs(value) for value, _ in example.references.values())
        yield {"method": "pde", "tolerance": 0.01 * reference}


class Pairs(SplcTest):
    def compare(self, source, value, options):
        options |= {"greeks": "x", "device": "reference"}
        flags = [f"--{name.replace('_', '-')}={text}" for name, text in options.items()]
        path = self.folder / self.write("example.spl", source)
        report = self.report("run", path, f"x={value}", *flags)
        entry = pickle.loads(pickle.dumps(splrt.load(path).entry(**options)))
        result, row = pickle.loads(pickle.dumps(entry(value))), entry.batch({"x": [value]})
        for output in report["outputs"]:
            name = output["name"]
            self.assertEqual((result[name].mean, row[name][0]), (output["mean"],) * 2)
            for greek in output.get("greeks", []):
                found = result[name].greeks["x"].mean, row[f"{name}/x"][0]
                self.assertEqual(found, (greek["mean"],) * 2)

    def test_examples(self):
        for name in subjects.NUMBERS if ALL else QUICK:
            example = subjects.read_example(name)
            kept = dict(word.removeprefix("--").split("=") for word in example.words)
            for options in methods(example):
                own = {"dt": kept["dt"]} if "dt" in kept else {}
                own |= {} if "method" in options else {"training_paths": 2048}
                print(name, options, flush=True)
                with self.subTest(name, **options):
                    self.compare(example.source, example.value, options | own)

    def test_a_filter(self):
        source = (subjects.FOLDER / "claim-rate.spl").read_text()
        source = (
            source.replace("x <- logRate", "next <- logRate")
            .replace("(x 0.25)", "(next 0.25)")
            .replace("(575", "( 575")
        )
        self.compare(subjects.with_parameter(source, "575"), "575", {"paths": 32768})


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], warnings="ignore")
