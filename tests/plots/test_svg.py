"""What the pictures show, measured on their SVG against closed forms."""

import math
import re
import shlex
import shutil
import unittest
from statistics import NormalDist

from picture import number, read_charts, read_text
from splc import ROOT, SplcTest

NORMAL = NormalDist()
HISTOGRAM_PATHS = 10_000


class PictureTest(SplcTest):
    def charts(self, expression, *words):
        self.write("p.spl", f"main = {expression}\n")
        done = self.succeed("plot", "p.spl", "-o", "p.svg", *words)
        self.assertEqual(done.stdout, "")
        self.assertNotRegex(" ".join(re.findall(r"='[^']*'", self.picture())), "nan|inf")
        return read_charts(self.folder / "p.svg")

    def picture(self):
        return (self.folder / "p.svg").read_text(encoding="utf-8")

    def assert_follows(self, chart, points, curve):
        self.assertGreater(len(points), 1)
        for time, value in points:
            self.assertAlmostEqual(value, curve(time), delta=2 * chart.resolution("y"))

    def assert_share(self, percent, chance):
        error = math.sqrt(chance * (1 - chance) / HISTOGRAM_PATHS)
        self.assertAlmostEqual(percent / 100, chance, delta=4 * error + 5e-4)


class Paths(PictureTest):
    def test_the_mean_and_the_band_of_a_brownian_motion_with_drift(self):
        paths = 4000
        (chart,) = self.charts(
            r"fmap (\w t -> t + w t) brownian", "--until=4", "--dt=1/2", f"--paths={paths}"
        )
        self.assertEqual(chart.legend, ["5% to 95%", "8 paths", "mean"])
        self.assertEqual(len({tuple(path) for path in chart.shapes("path")}), 8)
        (mean,), (band,) = chart.shapes("mean"), chart.shapes("band")
        z = NORMAL.inv_cdf(0.95)
        quantile_error = math.sqrt(0.05 * 0.95) / NORMAL.pdf(z)
        lines = [(mean, 0, 1), (band[:9], -z, quantile_error), (band[:8:-1], z, quantile_error)]
        for points, offset, error in lines:
            self.assertEqual([round(time, 2) for time, _ in points], [i / 2 for i in range(9)])
            for i, (_, value) in enumerate(points):
                t = i / 2
                allowed = 4 * error * math.sqrt(t / paths) + chart.resolution("y")
                self.assertAlmostEqual(value, t + offset * math.sqrt(t), delta=allowed)

    def test_the_band_of_a_trace_with_many_ties(self):
        (chart,) = self.charts(r"fmap (\u t -> floor (u + t)) uniform", "--dt=1/40", "--paths=8000")
        (band,) = chart.shapes("band")
        low, high = ([round(y) for _, y in edge] for edge in (band[:41], band[:40:-1]))
        # A share t of the paths is at 1. The edges may go either way at 5% and 95%.
        self.assertEqual((low[:38], low[39:]), ([0] * 38, [1] * 2))
        self.assertEqual((high[:2], high[3:]), ([0] * 2, [1] * 38))

    def test_drawing_adds_no_points_to_the_grid_but_the_last(self):
        steps = r"iterate 0 (\n t dt -> return (n + 1))"
        for words, last in [(["--dt=1/4", "--until=1.1"], 5), (["--until=3"], 1095)]:
            (chart,) = self.charts(steps, "--paths=1", *words)
            (line,) = chart.shapes("line")
            self.assertLessEqual(len(line), 512)
            self.assertAlmostEqual(line[-1][1], last, delta=chart.resolution("y"))

    def test_without_a_grid_there_are_200_steps(self):
        (chart,) = self.charts("brownian", "--paths=1", "--dt=inf")
        self.assertEqual(len(chart.shapes("line")[0]), 201)

    def test_the_parts_of_a_trace_are_told_apart(self):
        up, down, level = self.charts(
            r"return {p = \t -> {up = t, down = [-t]}, level = 3}", "--paths=2", "--dt=1/4"
        )
        self.assertEqual([up.title, down.title, level.title], ["p.up", "p.down[0]", "level"])
        self.assert_follows(up, up.shapes("mean")[0], lambda t: t)
        self.assert_follows(down, down.shapes("mean")[0], lambda t: -t)
        self.assertEqual((up.shapes("band"), level.legend[1]), ([], "mean 3"))

    def test_traces_of_one_path_share_a_chart_if_their_sizes_allow(self):
        charts = self.charts(r"{a = \t -> 100 * t, rate = \t -> t / 100, strike = \t -> 50}")
        self.assertEqual([chart.legend for chart in charts], [["a", "strike"], ["rate"]])
        self.assertEqual(len({line.get("stroke") for line in charts[0].elements("line")}), 2)

    def test_lines_break_at_infinite_values(self):
        (chart,) = self.charts(r"{f = \t -> if t == 0.5 then inf else t}", "--dt=1/4")
        self.assertRegex(chart.elements("line")[0].get("d"), r"^M[^ML]+L[^ML]+M[^ML]+L[^ML]+$")
        self.assertIn("infinite", chart.notes)
        self.charts(r"fmap (\w -> (firstTime (w > 1), w * 0 - inf)) brownian", "--dt=1/4")

    def test_a_long_vector_of_traces_is_read_at_fewer_times(self):
        charts = self.charts(r"return (\t -> t * range 100)", "--paths=2")
        self.assert_follows(charts[7], charts[7].shapes("mean")[0], lambda t: 7 * t)
        self.assertIn("the first 12 of 100 outputs", self.picture())

    def test_outputs_that_do_not_fit_are_counted(self):
        self.assertEqual(len(self.charts("draws 10 (draws 2 normal)", "--paths=50")), 12)
        self.assertIn("50 paths, seed 1; the first 12 of 20 outputs", self.picture())


class Histograms(PictureTest):
    def test_the_bars_and_the_mean_of_a_normal(self):
        (chart,) = self.charts(r"fmap (\z -> 5 + 2 * z) normal")
        law = NormalDist(5, 2)
        self.assertGreater(len(chart.bars()), 40)
        for left, right, percent in chart.bars():
            self.assert_share(percent, law.cdf(right) - law.cdf(left))
        (((mark, _), _),) = chart.shapes("mean")
        (mean,) = self.means("run", "p.spl", f"--paths={HISTOGRAM_PATHS}")
        self.assertAlmostEqual(mark, mean, delta=chart.resolution("x"))
        self.assertRegex(chart.legend[1], rf"^mean {mean:.4g}, standard error 0\.02$")

    def test_discrete_outputs_have_a_bar_for_each_value(self):
        coin, count, level = self.charts(
            "do b <- bernoulli 0.3; n <- poisson 2; return {coin = b, count = n, level = 0.1}"
        )
        self.assertEqual(coin.texts("x-tick"), ["False", "True"])
        poisson = [math.exp(-2) * 2**n / math.factorial(n) for n in range(7)]
        for chart, chances in [(coin, [0.7, 0.3]), (count, poisson)]:
            for value, chance in enumerate(chances):
                left, right, percent = chart.bars()[value]
                self.assertAlmostEqual((left + right) / 2, value, delta=chart.resolution("x"))
                self.assert_share(percent, chance)
        ((left, right, percent),) = level.bars()
        self.assertTrue(left < 0.1 < right)
        self.assertEqual((round(percent), level.legend[1]), (100, "mean 0.1"))

    def test_evenly_spaced_values_fill_the_bins_evenly(self):
        (chart,) = self.charts(r"fmap (\u -> floor (90 * u) / 365) uniform")
        self.assertEqual(len(chart.bars()), 45)
        for _, _, percent in chart.bars():
            self.assert_share(percent, 1 / 45)

    def test_far_tails_are_left_out_and_counted(self):
        (chart,) = self.charts("studentT 1")
        low, high = chart.bars()[0][0], chart.bars()[-1][1]
        self.assertTrue(-30 < low < -10 and 10 < high < 30, (low, high))
        shares = re.search(r"lowest (.*?)%.*highest (.*?)%", chart.notes).groups()
        for percent, edge in zip(shares, [-low, high], strict=True):
            self.assert_share(float(percent), 0.5 - math.atan(edge) / math.pi)

    def test_a_mean_beyond_the_axis_is_not_marked_on_it(self):
        (chart,) = self.charts(r"fmap (\u -> if u < 0.01 then 1e6 else u) uniform")
        self.assertEqual(chart.shapes("mean"), [])
        self.assertIn("beyond the axis: mean", chart.notes)

    def test_an_atom_does_not_flatten_the_rest(self):
        (chart,) = self.charts(r"fmap (\z -> max 0 z) normal")
        self.assert_share(float(re.search(r"([\d.]+)% are exactly 0;", chart.notes)[1]), 0.5)
        self.assertLess(chart.bars()[0][2], 2 * max(bar[2] for bar in chart.bars()[1:]))

    def test_infinite_values_are_counted_and_leave_no_mean(self):
        some, every = self.charts(r"fmap (\u -> (if u < 0.25 then inf else u, -inf)) uniform")
        self.assert_share(float(re.search(r"([\d.]+)% at inf", some.notes)[1]), 0.25)
        self.assert_share(sum(bar[2] for bar in some.bars()), 0.75)
        self.assertEqual(every.notes, "not drawn: 100% at -inf | there is no finite mean")
        self.assertEqual(some.shapes("mean") + every.shapes("mean") + every.shapes("bars"), [])

    def test_sums_of_money_are_written_out(self):
        loss, debt, huge = self.charts(r"fmap (\u -> (3e7 * u, -1234567.25, 2e12)) uniform")
        self.assertLessEqual({"10,000,000", "20,000,000"}, set(loss.texts("x-tick")))
        self.assertRegex(loss.legend[1], r"^mean 1[45],\d\d\d,000, standard error 8\d,000$")
        self.assertEqual((debt.legend[1], huge.legend[1]), ("mean -1,234,567.25", "mean 2e+12"))

    def test_extreme_scales_keep_their_ticks_apart(self):
        scales = "(1.7e308 * (2 * u - 1), 1e-200 * u, 1e9 + u / 100, 1e-320 * u, 1 + 1e-15 * u)"
        for chart in self.charts(rf"fmap (\u -> {scales}) uniform", "--paths=500"):
            ticks = [number(text) for text in chart.texts("x-tick")]
            self.assertEqual(ticks, sorted(set(ticks)))
            self.assertAlmostEqual(sum(bar[2] for bar in chart.bars()), 100, delta=0.5)


class Files(PictureTest):
    def test_names_are_escaped_and_cut_between_characters(self):
        charts = self.charts(f"{{σ' = 1, {'σ' * 200} = 2}}")
        self.assertEqual([chart.title for chart in charts], ["σ'", "σ" * 35 + "…"])
        self.assertNotIn("σ'", self.picture())

    def test_the_caption_has_the_paths_and_the_seed(self):
        self.charts("normal", "--paths=1234", "--seed=0")
        self.assertIn("1,234 paths, seed 0", read_text(self.folder / "p.svg"))

    def test_a_failure_leaves_the_old_picture(self):
        self.write("p.svg", "old")
        self.write("p.spl", "main = fmap (\\w -> sqrt (1 + w)) brownian\nf k = return k\n")
        for status, pattern, words in [
            (1, r"p.spl:1:20: .* of 1,000 paths .* is NaN", ["--dt=1/4"]),
            (2, "missing argument: `k`", ["f"]),
            (2, "until must be a finite time above 0", ["--until=0"]),
            (2, "until must be a finite time above 0", ["--until=inf"]),
            (2, "no json form", ["--format=json"]),
            (2, "at most 67,108,864 paths", ["f", "1", "--paths=1e18"]),
            (2, "not .png", ["-o", "p.png"]),
            (2, "a program's name", ["-o", "other.spl"]),
        ]:
            self.refuse(status, pattern, "plot", "p.spl", "-o", "p.svg", *words)
        self.refuse(2, "`--until` is for `splc plot`", "run", "p.spl", "--until=2")
        self.assertEqual(self.picture(), "old")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["p.spl", "p.svg"])


class Readme(SplcTest):
    def setUp(self):
        super().setUp()
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        self.command = re.search(r"^\$ splc (plot .*)$", readme, re.MULTILINE)[1]
        self.name = shlex.split(self.command)[-1]
        self.assertIn(f"]({self.name})", readme)
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        (self.folder / self.name).unlink()
        self.succeed(*shlex.split(self.command))

    def test_its_command_draws_the_committed_picture(self):
        drawn, committed = (
            (folder / self.name).read_text(encoding="utf-8") for folder in (self.folder, ROOT)
        )
        self.assertTrue(drawn == committed, f"draw it again: splc {self.command}")

    def test_the_lines_are_a_stock_its_average_and_the_payoff(self):
        charts = read_charts(self.folder / self.name)
        self.assertEqual([chart.legend for chart in charts], [["stock", "average", "payoff"]])
        stock, average, payoff = ([y for _, y in line] for line in charts[0].shapes("line"))
        self.assertEqual(len(stock), 366)
        allowed = charts[0].resolution("y")
        self.assertAlmostEqual(stock[0], 0.8, delta=allowed)
        for day, price in enumerate(stock):
            mean = sum(stock[: day + 1]) / (day + 1)
            self.assertAlmostEqual(average[day], mean, delta=allowed)
            paid = math.exp(-0.05 * day / 365) * max(0, price - mean)
            self.assertAlmostEqual(payoff[day], paid, delta=allowed)


if __name__ == "__main__":
    unittest.main()
