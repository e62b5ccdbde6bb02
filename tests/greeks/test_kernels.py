"""Greeks on a device: all of LIBOR's, and the same ones under each way of sampling."""

import csv
import math
import unittest
from pathlib import Path

from cases import STANDARD_ERRORS
from splc import ROOT, SplcTest, exit_without_device

LIBOR = ROOT / "examples/libor.spl"
FLAT_CURVE = f"curve={[0.05] * 80}"
CALL = "run", Path(__file__).parent / "interpreted/black-scholes.spl", "call", 100, 105, 0.03, 0.25
# From the closed form.
CALL_GREEKS = {"s": 0.555952249, "v": 48.37890752, "t": 5.339382092, "s:s": 0.012901042}


def libor_deltas():
    lines = (Path(__file__).parent / "libor_deltas.csv").read_text().splitlines()
    rows = csv.DictReader(line for line in lines if line[0] != "#")
    return [{key: float(cell) for key, cell in row.items()} for row in rows]


class Kernels(SplcTest):
    def output(self, *words):
        return self.report(*words)["outputs"][0]

    def test_all_libor_deltas(self):
        paths = 32768
        words = "portfolio", FLAT_CURVE, "v=20%", f"--paths={paths}", "--greeks=curve"
        greeks = self.output("run", LIBOR, *words)["greeks"]
        for greek, wanted in zip(greeks, libor_deltas(), strict=True):
            error = wanted["stddev"] / math.sqrt(paths)
            self.assertEqual(greek["method"], "adjoint")
            self.assertAlmostEqual(greek["mean"], wanted["mean"], delta=STANDARD_ERRORS * error)
            self.assertAlmostEqual(greek["stderr"], error, delta=0.1 * error)

    def test_all_libor_deltas_of_one_path(self):
        self.write("libor.spl", LIBOR.read_text())
        self.write(
            "p.spl", 'import "libor.spl"\nmain curve = payoff curve 20% (0.3 + 0 * range 40)'
        )
        greeks = self.output("run", "p.spl", FLAT_CURVE, "--greeks=all")["greeks"]
        for greek, wanted in zip(greeks, libor_deltas(), strict=True):
            self.assertAlmostEqual(greek["mean"] / wanted["one_path"], 1, delta=1e-9)

    def test_each_way_of_sampling_gives_the_greeks_and_the_same_price(self):
        for options in [], ["--rng=sobol"], ["--rng=mrg32k3a", "--antithetic"], ["--precision=f32"]:
            with self.subTest(options):
                words = *CALL, 1.5, "--dt=0.5", "--paths=131072", *options
                output = self.output(*words, "--greeks", ",".join(CALL_GREEKS))
                for greek, wanted in zip(output.pop("greeks"), CALL_GREEKS.values(), strict=True):
                    error = greek["stderr"]
                    self.assertAlmostEqual(greek["mean"], wanted, delta=STANDARD_ERRORS * error)
                    self.assertLess(error, 0.02 * wanted)
                self.assertEqual(output, self.output(*words))


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
