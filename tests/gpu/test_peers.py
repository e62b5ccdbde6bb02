"""The CUDA pricers compile for a GPU, and their paths give the right prices on the host."""

import importlib
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import cuda
from measure import STANDARD_ERRORS

PATHS = 20_000
MODELS = {name: importlib.import_module(f"workloads.{name}").MODEL for name in cuda.MODELS}


class Peers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name) / "cuda_peers"
        cuda.build(cls.program, "sm_90")

    def test_each_gives_its_reference_in_either_precision(self):
        for name, model in MODELS.items():
            for precision in cuda.PRECISIONS:
                with self.subTest(name=name, precision=precision):
                    report = cuda.price(self.program, "host", precision, model, PATHS)
                    model.rate("CUDA", report, PATHS)

    def test_heston_keeps_its_forward_where_steps_are_too_long_for_the_series(self):
        # With no strike and no barrier, the discounted stock is a martingale.
        terms = [100, 0, 1e99, 0.05, 0.04, 1.5, 0.04, 1, -0.7, 2]
        model, paths = replace(MODELS["heston"], arguments=terms, steps=4), 1_000_000
        (output,) = cuda.price(self.program, "host", "f64", model, paths)["outputs"]
        error = output["stddev"] / paths**0.5
        self.assertAlmostEqual(output["mean"], 100, delta=STANDARD_ERRORS * error)


if __name__ == "__main__":
    if not cuda.find_nvcc():
        print("there is no nvcc")
        sys.exit(77)
    unittest.main()
