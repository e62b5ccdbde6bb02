"""Random options with closed forms: each value must lie within three times its `error`.

The suite prices a few of each kind. For a longer sweep, give a count and a seed:

    PYTHONPATH=tests/support python3 tests/finite-differences/test_honesty.py 300 7
"""

import cmath
import csv
import json
import math
import random
import sys
import unittest
from statistics import NormalDist

from splc import SplcTest, splc

COUNT, SEED = 12, 1
cdf, pdf = NormalDist().cdf, NormalDist().pdf

PROGRAM = """
vanilla s k r v t = do
  stock <- underlying s r v
  let d = exp (-r * t)
  return {call = d * max 0 (stock t - k), put = d * max 0 (k - stock t),
          digital = d * indicator (stock t > k)}

euler s k r v t = do
  stock <- iterate s (\\x _ dt -> fmap (\\z -> x + x * (r * dt + v * sqrt dt * z)) normal)
  return {call = exp (-r * t) * max 0 (stock t - k)}

greeks s k r v t = fmap (\\stock -> {call = exp (-r * t) * max 0 (stock t - k)}) (underlying s r v)

geometric s k r v t = do
  stock <- underlying s r v
  return {call = exp (-r * t) * max 0 (exp (mean (log (map stock (schedule 4 t)))) - k)}

exchange s k r v t other rho = do
  w <- correlatedBrownian [[1, rho], [rho, 1]]
  let stocks = [s, k] * exp ([v, other] * w t - [v, other] ^ 2 * t / 2)
  return {call = max 0 (stocks[0] - stocks[1])}

askew s k r v t other rho width = do
  w <- correlatedBrownian [[1, rho], [rho, 1]]
  let stocks = [s, k] * exp ([v, other] * w t - [v, other] ^ 2 * t / 2)
  let call level = max 0 (stocks[0] / stocks[1] - level)
  return {spread = (call 1 - call (1 + width)) / width,
          fly = (call 1 - 2 * call (1 + width) + call (1 + 2 * width)) / width}

stochastic s k r v t kappa xi rho = do
  stock <- heston s r (v * v) kappa (v * v) xi rho
  return {put = exp (-r * t) * max 0 (k - stock t)}
"""


# Each has a width of about `e`, and all but the cliff an area of about 1.
PEAKS = """
peaked shape k e = fmap (\\w -> {mean = shape ((w 1 - k) / e) / e}) brownian
band k e = peaked (\\x -> indicator (x * (1 - x) > 0)) k e
bell k e = peaked (\\x -> exp (-x * x / 2) / sqrt (2 * pi)) k e
steps k e = peaked (\\x -> normalCdf (x + 0.5) - normalCdf (x - 0.5)) k e
cliff k e = peaked (\\x -> e * normalCdf x) k e
rounded k e = peaked (\\x -> indicator (floor x == 0)) k e
tent k e = peaked (interpolate [-1e12, -1, 0, 1, 1e12] [0, 0, 1, 0, 0]) k e
fly k e = peaked (\\x -> max 0 (1 - abs x)) k e
summed k e = peaked (\\x -> indicator (exp (x * e) + exp (-x * e) < 2 + e * e)) k e
beside k e = peaked (\\x -> indicator ((x + 0.2 / e) * x * (1 - x) > 0 && x > -0.1 / e)) k e
"""
PEAK_OPTIONS = "--method=pde", "--format=json"


def normal_between(low, high, spread=1):
    return cdf(high / spread) - cdf(low / spread)


def black(forward, k, spread):
    d = math.log(forward / k) / spread + spread / 2
    return forward * cdf(d) - k * cdf(d - spread)


def vanilla(s, k, r, v, t):
    discount, spread = math.exp(-r * t), v * math.sqrt(t)
    call = black(s, k * discount, spread)
    digital = discount * cdf(math.log(s / k / discount) / spread - spread / 2)
    return {"call": call, "put": black(k * discount, s, spread), "digital": digital}


def euler(**terms):
    return {"call": vanilla(**terms)["call"]}


def greeks(s, k, r, v, t):
    spread = v * math.sqrt(t)
    d = (math.log(s / k) + r * t) / spread + spread / 2
    return {"call/s": cdf(d), "call/s:s": pdf(d) / s / spread, "call/v": s * pdf(d) * math.sqrt(t)}


def geometric(s, k, r, v, t):
    variance = v * v * t * sum(min(i, j) for i in range(1, 5) for j in range(1, 5)) / 64
    forward = s * math.exp((r - v * v / 2) * t * 5 / 8 + variance / 2)
    return {"call": math.exp(-r * t) * black(forward, k, math.sqrt(variance))}


def exchange(s, k, r, v, t, other, rho):
    return {"call": black(s, k, math.sqrt((v * v + other * other - 2 * rho * v * other) * t))}


def askew(s, k, r, v, t, other, rho, width):
    forward = s / k * math.exp((other * other - rho * v * other) * t)
    spread = math.sqrt((v * v + other * other - 2 * rho * v * other) * t)
    a, b, c = (black(forward, 1 + i * width, spread) for i in range(3))
    return {"spread": (a - b) / width, "fly": (a - 2 * b + c) / width}


def stochastic(s, k, r, v, t, kappa, xi, rho):
    """Lewis's integral, by the trapezoid rule after a change of variable."""
    strike = k * math.exp(-r * t)

    def integrand(u):
        b = kappa - rho * xi * (1j * u + 0.5)
        d = cmath.sqrt(b * b + xi * xi * (u * u + 0.25))
        g, decay = (b - d) / (b + d), cmath.exp(-d * t)
        level = kappa * ((b - d) * t - 2 * cmath.log((1 - g * decay) / (1 - g)))
        exponent = v * v / xi**2 * (level + (b - d) * (1 - decay) / (1 - g * decay))
        return cmath.exp(exponent + 1j * u * math.log(s / strike)).real / (u * u + 0.25)

    step = 0.001
    values = [integrand(math.sinh(i * step)) * math.cosh(i * step) for i in range(13_000)]
    return {"put": strike - math.sqrt(s * strike) / math.pi * step * (sum(values) - values[0] / 2)}


def tent(k, e):
    """By its Taylor series, as a second difference of calls would lose its digits."""
    hermite = [1, k**2 - 1, k**4 - 6 * k**2 + 3, k**6 - 15 * k**4 + 45 * k**2 - 15]
    return pdf(k) * sum(
        2 * own * e ** (2 * n) / math.factorial(2 * n + 2) for n, own in enumerate(hermite)
    )


# Means over a standard normal sample.
PEAK_MEANS = {
    "band": lambda k, e: normal_between(k, k + e) / e,
    "beside": lambda k, e: normal_between(k, k + e) / e,
    "bell": lambda k, e: NormalDist(0, math.hypot(1, e)).pdf(k),
    "steps": lambda k, e: normal_between(k - e / 2, k + e / 2, math.hypot(1, e)) / e,
    "cliff": lambda k, e: cdf(-k / math.hypot(1, e)),
    "rounded": lambda k, e: normal_between(k, k + e) / e,
    "tent": tent,
    "fly": tent,
    "summed": lambda k, e: normal_between(k - 2 * math.asinh(e / 2), k + 2 * math.asinh(e / 2)) / e,
}


def between(source, low, high):
    return low * (high / low) ** source.random()


def draw_terms(source, kind, index):
    """From a week to thirty years, and from 2% to 100%. The first four are those corners."""
    t, v = between(source, 1 / 52, 30), between(source, 0.02, 1)
    if index < 4 and kind is vanilla:
        t, v = (1 / 52, 30)[index % 2], (0.02, 1)[index // 2]
    s, r = between(source, 1, 1000), source.uniform(-0.01, 0.08)
    drift = r * t * (0 if kind in (exchange, askew) else 5 / 8 if kind is geometric else 1)
    k = s * math.exp(drift + source.uniform(-1.5, 1.5) * v * math.sqrt(t))
    terms = {"s": s, "k": k, "r": r, "v": v, "t": t}
    if kind is askew:
        terms |= {"width": v * math.sqrt(t) * between(source, 0.002, 0.1)}
    if kind in (exchange, askew):
        terms |= {"other": v * between(source, 0.5, 1), "rho": source.uniform(-0.8, 0.8)}
    if kind is stochastic:
        terms |= {"kappa": between(source, 0.3, 4), "xi": v * between(source, 0.5, 3)}
        terms |= {"rho": source.uniform(-0.8, 0.3)}
    return terms


class Honesty(SplcTest):
    def sweep(self, kind, count, *options, usual_share=2e-4):
        source = random.Random(f"{kind.__name__} {SEED}")
        rows = [draw_terms(source, kind, index) for index in range(count)]
        lines = [rows[0], *(map(repr, row.values()) for row in rows)]
        self.write("rows.csv", "".join(",".join(line) + "\n" for line in lines))
        words = self.write("p.spl", PROGRAM), kind.__name__, "--batch=rows.csv", "--method=pde"
        done = self.succeed("run", *words, "--dt=inf", *options)
        results = list(csv.DictReader(done.stdout.splitlines()))
        ratios, shares = [], []
        for terms, result in zip(rows, results, strict=True):
            for name, truth in kind(**terms).items():
                miss, error = abs(float(result[name]) - truth), float(result[f"{name}_error"])
                ratios.append(miss / error)
                shares.append(error / abs(truth))
                with self.subTest(name=name, **terms):
                    self.assertLessEqual(miss, 3 * error)
        # An error that says nothing would be honest too.
        self.assertLess(sorted(shares)[len(shares) // 2], usual_share)
        print(
            f"{kind.__name__}: {len(ratios)} values, the worst miss {max(ratios):.2f} errors, "
            f"the widest error {max(shares):.1e} of its value, "
            f"{done.stderr.count('warning:')} warnings"
        )

    def test_vanilla(self):
        self.sweep(vanilla, COUNT)

    def test_euler(self):
        self.sweep(euler, COUNT)

    def test_greeks(self):
        self.sweep(greeks, COUNT // 3, "--greeks=s,s:s,v")

    def test_memory(self):
        self.sweep(geometric, COUNT // 4)

    def test_two_assets(self):
        self.sweep(exchange, COUNT // 4)

    def test_thin_bands_across_two_axes(self):
        self.sweep(askew, COUNT // 6, "--tolerance=5e-5", usual_share=5e-3)

    def test_heston(self):
        self.sweep(stochastic, COUNT // 4)

    def test_a_narrow_peak_is_priced_or_refused(self):
        source, path = random.Random(f"peaks {SEED}"), self.write("p.spl", PEAKS)
        for name, truth in PEAK_MEANS.items():
            widths = [1e-5, 0.3] + [between(source, 1e-5, 0.3) for _ in range(COUNT // 6)]
            for k, e in [(source.uniform(-2, 2), e) for e in widths]:
                done = splc("run", path, name, f"k={k}", f"e={e}", *PEAK_OPTIONS, cwd=self.folder)
                with self.subTest(name=name, k=k, e=e):
                    if done.returncode:
                        self.assertIn("narrower than the cells", done.stderr)
                        self.assertLess(e, 0.05)
                    else:
                        output = json.loads(done.stdout)["outputs"][0]
                        self.assertLessEqual(abs(output["mean"] - truth(k, e)), 3 * output["error"])

    def test_the_coarsest_meshes(self):
        for kind in exchange, stochastic:
            self.sweep(kind, COUNT // 2, "--tolerance=1e9", usual_share=5e-3)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        COUNT, SEED = int(sys.argv.pop(1)), int(sys.argv.pop(1))
    unittest.main()
