"""With the default dt, the bias of the prelude's models stays within the standard error.

Each family is swept over ordinary and extreme parameters, with a seed for each. Its errors, in
standard errors, must look like noise plus a bias of at most 1.
"""

import itertools
import json
import math
import unittest

import truths
from splc import SplcTest, exit_without_device

PATHS = 100_000

MODELS = """
hestonCall k v0 kappa theta xi rho t =
  fmap (\\s -> max 0 (s t - k)) (heston 100 0 v0 kappa theta xi rho)
cevPut k v beta t =
  fmap (\\s -> max 0 (k - s t)) (localVol 1 0 (\\_ spot -> v * spot ^ (beta - 1)))
cev s k v beta t = fmap (\\p -> (max 0 (k - p t), p t)) (localVol s 0 (\\_ x -> v * x ^ (beta - 1)))
withLong t =
  fmap (\\s -> withTimes [t] (max 0 (s (1 / 365) - 100))) (heston 100 0 0.01 8 0.05 2.5 (-0.75))
atRandom k v t = do
  stock <- underlying 100 0 v
  u <- uniform
  return $ withTimes [t] (max 0 (stock (u * t) - k))
"""


class OwnSteps(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("models.spl", MODELS)

    def sweep(self, entry, cases):
        scores = []
        for seed, (arguments, truth) in enumerate(cases):
            words = "run", "models.spl", entry, *arguments, "--paths", PATHS, "--seed", seed
            output = self.report(*words)["outputs"][0]
            scores.append((output["mean"] - truth) / output["stderr"])
            self.assertLess(abs(scores[-1]), 4.5, arguments)
        size = math.sqrt(sum(score**2 for score in scores) / len(scores))
        print(f"{entry}: {len(scores)} cases, root mean square {size:.2f}, ", end="")
        print(f"worst {max(map(abs, scores)):.1f}")
        self.assertLess(size, math.sqrt(2) * (1 + 2 / math.sqrt(2 * len(scores))))

    def test_heston(self):
        models = [
            (0.04, 2, 0.05, 0.4, -0.6),
            (0.02, 5, 0.06, 2, -0.8),
            (0.09, 25, 0.03, 5, -0.5),
            (0.005, 1, 0.03, 1.2, 0.4),
        ]
        cases = []
        for model, day, moneyness in itertools.product(models, [1, 10, 45], [0, 1.2]):
            t = day / 365
            strike = 100 * (1 + moneyness * math.sqrt(model[0] * t))
            cases.append(((strike, *model, t), truths.heston_call(100, strike, model, t)))
        self.sweep("hestonCall", cases)

    def test_local_volatility(self):
        models = [(0.25, 0.5), (0.4, -1), (0.35, -4), (0.8, -2)]
        cases = []
        for (v, beta), t, moneyness in itertools.product(models, [10 / 365, 0.5], [0, -1]):
            strike = math.exp(moneyness * v * math.sqrt(t))
            if 1 / ((1 - beta) ** 2 * v**2 * t) < 1000:
                cases.append(((strike, v, beta, t), truths.cev_put(strike, v, beta, t)))
        self.sweep("cevPut", cases)

    def test_random_times(self):
        cases = []
        for v, day, moneyness in itertools.product([0.1, 0.9], [1, 12, 90], [0, 1]):
            t = day / 365
            strike = 100 * (1 + moneyness * v * math.sqrt(t))

            def at_root(x, strike=strike, variance=v * v * t):
                return 2 * x * truths.black_call(100, strike, variance * x * x)

            cases.append(((strike, v, t), truths.simpson(at_root, 0, 1, 200)))
        self.sweep("atRandom", cases)

    def test_greeks_and_quantiles_get_steps_where_the_mean_needs_none(self):
        """A skew leaves a put at the money, and the stock's own mean, almost as they are."""
        for seed, (v, beta, days) in enumerate([(0.4, -2, 1), (0.35, -4, 3), (0.8, -2, 10)]):

            def put(s, k, v=v, beta=beta, t=days / 365):
                return s * truths.cev_put(k / s, v * s ** (beta - 1), beta, t)

            words = "run", "models.spl", "cev", 1, 1, v, beta, days / 365, "--seed", seed
            delta = self.report(*words, "--paths", PATHS, "--greeks=s")["outputs"][0]["greeks"][0]
            truth = (put(1.0001, 1) - put(0.9999, 1)) / 0.0002
            self.assertAlmostEqual(delta["mean"], truth, delta=4.5 * delta["stderr"])
            stock = self.report(*words, "--paths", PATHS, "--quantiles=1%")["outputs"][1]
            value = stock["quantiles"][0]["value"]
            chance = (put(1, value + 1e-4) - put(1, value - 1e-4)) / 2e-4
            self.assertAlmostEqual(chance, 0.01, delta=4.5 * math.sqrt(0.01 * 0.99 / PATHS))

    def test_greeks_take_no_steps_for_paths_that_are_all_but_absorbed(self):
        """One path in seven ends at the put's cap, or a hair's breadth from it."""
        words = "run", "models.spl", "cevPut", 1, 0.3, 0, 5, "--paths", 10_000
        steps = self.report(*words)["steps"]
        self.assertEqual(self.report(*words, "--greeks=v")["steps"], steps)

    def test_a_late_date_takes_no_steps_from_an_early_one(self):
        output = self.report("run", "models.spl", "withLong", 5, "--paths", PATHS)["outputs"][0]
        truth = truths.heston_call(100, 100, (0.01, 8, 0.05, 2.5, -0.75), 1 / 365)
        self.assertAlmostEqual(output["mean"], truth, delta=4.5 * output["stderr"])

    def test_the_result_states_the_bias_that_is_left(self):
        """The mean of w(u)^2 falls short by exactly half a step."""
        self.write(
            "late.spl",
            "main = do { w <- brownian; u <- uniform; return $ withTimes [0.01] $ w (u/100) ^ 2 }",
        )
        report = self.report("run", "late.spl")
        output = report["outputs"][0]
        bias, truth = output["own_step_bias"], -0.01 / report["steps"] / 2
        self.assertLess(abs(truth), 1.5 * output["stderr"])
        self.assertAlmostEqual(bias["mean"], truth, delta=4.5 * bias["stderr"])
        self.assertLess(bias["stderr"], 2 * output["stderr"])
        self.assertNotIn("own_step_bias", self.report("run", "late.spl", "--dt=1")["outputs"][0])

    def test_it_warns_when_it_may_take_no_more(self):
        """Sobol points leave almost no error in the mean of a random time."""
        self.write(
            "clock.spl",
            "main = do\n"
            "  p <- iterateExact 0 (\\x _ dt -> fmap (\\z -> x + dt + 1e-9 * z) normal)\n"
            "  u <- uniform\n"
            "  return (withTimes [1] (p u))\n",
        )
        done = self.succeed("run", "clock.spl", "--rng=sobol", "--paths=65536", "--format=json")
        self.assertRegex(done.stderr, "warning: .* steps, the most that a model takes by itself")
        output = json.loads(done.stdout)["outputs"][0]
        corrected = output["mean"] - output["own_step_bias"]["mean"]
        self.assertLess(abs(corrected - 0.5), abs(output["mean"] - 0.5) / 3)

    def test_each_row_of_a_batch_has_the_steps_and_digits_of_its_own_run(self):
        self.write("rows.csv", "t\n0.003\n0.4\n")
        words = "run", "models.spl", "atRandom", "k=100", "v=0.2", "--paths=50000"
        lines = self.succeed(*words, "--batch=rows.csv", "--format=json").stdout.splitlines()
        for line, t in zip(lines, [0.003, 0.4], strict=True):
            row, alone = json.loads(line), self.report(*words, f"t={t}")
            self.assertEqual((row["steps"], row["outputs"]), (alone["steps"], alone["outputs"]))


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
