"""Generated programs give what Python says that they mean, and devices give what the interpreter
does. SEEDS=FIRST:END tries other programs."""

import math
import os
import sys
import unittest

from generator import GRID, SAMPLES, TRACES, Generator
from splc import ROOT, SplcTest, exit_without_device

VECTORS = ROOT / "tests" / "cli" / "vectors.spl"


def seeds(default):
    return range(*map(int, os.environ.get("SEEDS", default).split(":")))


def gathered(outputs, name, shape):
    if not shape:
        return outputs[name]
    return [gathered(outputs, f"{name}[{i}]", shape[1:]) for i in range(shape[0])]


def named_numbers(name, value):
    if not isinstance(value, list):
        return [(name, value)]
    return [pair for i, part in enumerate(value) for pair in named_numbers(f"{name}[{i}]", part)]


class Generated(SplcTest):
    def outputs(self, text, *options):
        report = self.report("run", self.write("p.spl", text), f"--dt={GRID[1]}", *options)
        return {output["name"]: output["mean"] for output in report["outputs"]}

    def assert_close(self, found, wanted, text):
        for name, number in wanted:
            if not math.isclose(found[name], number, rel_tol=1e-10, abs_tol=1e-10):
                self.fail(f"`{name}` is {found[name]}, not {number}, in\n{text}")


class Interpreter(Generated):
    def test_one_path_is_what_python_computes(self):
        shapes = SAMPLES | {name: (len(GRID), *shape) for name, shape in TRACES.items()}
        for seed in seeds("0:60"):
            with self.subTest(seed=seed):
                text, meanings = Generator(seed).program(count=4, depth=3)
                found = self.outputs(text, "--paths=1", "--device=reference")
                values = {name: gathered(found, name, shape) for name, shape in shapes.items()}
                for name, meaning in meanings.items():
                    self.assert_close(found, named_numbers(name, meaning(values)), text)


class Device(Generated):
    def test_lanes_agree_with_the_interpreter(self):
        """Kernels are slow to build, so generated programs are tried only if SEEDS asks."""
        texts = [Generator(seed).program(count=4, depth=3)[0] for seed in seeds("0:0")]
        for text in VECTORS.read_text(), *texts:
            wanted = self.outputs(text, "--paths=37", "--device=reference").items()
            for options in [], ["--lanes=1"]:
                with self.subTest(options):
                    self.assert_close(self.outputs(text, "--paths=37", *options), wanted, text)


if __name__ == "__main__":
    if "Device" in sys.argv:
        exit_without_device()
    unittest.main()
