"""What the package computes, against formulas and against splc."""

import contextlib
import csv
import datetime
import io
import math
import runpy
import unittest
import warnings
from statistics import NormalDist

import numpy as np
import pandas as pd
import splrt
from splc import ROOT, SplcTest, exit_without_device, splc

SOURCE = """
call s k v = fmap (\\a -> exp (-5%) * max 0 (a 1 - k)) (underlying s 5% v)
formula s k v = blackScholesCall s k 5% v 1
same x = x + 0
addUp xs = sum xs
shapes m flag = {rows = map sum m, twice = 2 * m, flag = not flag}
profile s = fmap (\\a -> {levels = map a [1, 2], up = a 1 > s}) (underlying s 5% 20%)
trace s = fmap (\\w -> \\t -> (s + t, w t)) brownian
hidden y = fmap (\\f -> f.last) (filtered [1] [y] (\\x -> normalLogDensity x 1) brownian)
calls v ks = fmap (\\a -> map (\\k -> exp (-5%) * max 0 (a 1 - k)) ks) (underlying 100 5% v)
line ab xs = ab[0] + ab[1] * xs
product a b = [a * b, 2 * a * b]
pair a b = {x = a, y = b}
grid a = map (\\i -> a * i + [1, 2, 3]) [1, 2]
tenor t = t + 0
switch on = if on then 2 else 3
root a = sqrt (1 - a)
"""
PROGRAM = splrt.compile(SOURCE)
DAY = 21198  # 2028-01-15


def entry(name, **options):
    return PROGRAM.entry(name, **{"device": "reference"} | options)


def call_price(s, k, v):
    d1, cdf = (math.log(s / k) + 0.05 + v * v / 2) / v, NormalDist().cdf
    return s * cdf(d1) - k * math.exp(-0.05) * cdf(d1 - v)


class Case(SplcTest):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", splrt.SplWarning)

    def assert_holds(self, estimate, truth):
        np.testing.assert_array_less(abs(estimate.mean - truth), 4.5 * estimate.error)


class Results(Case):
    def test_the_digits_are_those_of_splc(self):
        options = {"paths": 1e4, "greeks": ["s", "v"], "quantiles": [0.5], "antithetic": True}
        result = entry("call", **options)(100, k=105, v="20%")
        words = [
            "--paths=1e4",
            "--greeks=s,v",
            "--quantiles=0.5",
            "--antithetic",
            "--device=reference",
        ]
        run = ["run", self.write("a.spl", SOURCE), "call", 100, 105, 0.2, *words]
        (wanted,) = self.report(*run)["outputs"]
        found = result.mean, result.stderr, result.stddev, list(result.interval)
        self.assertEqual(
            found, tuple(wanted[key] for key in ("mean", "stderr", "stddev", "interval"))
        )
        self.assertEqual(result.greeks["v"].mean, wanted["greeks"][1]["mean"])
        self.assertEqual(result.quantiles[0.5].tail_mean, wanted["quantiles"][0]["tail_mean"])
        self.assertEqual(result.to_frame().loc["value", "/s"], wanted["greeks"][0]["mean"])
        self.assertEqual(result.paths, 10_000)
        self.assert_holds(result, call_price(100, 105, 0.2))

    def test_vectors_are_arrays(self):
        result = entry("profile", paths=10_000, greeks="s")(100)
        self.assertEqual(list(result), ["levels", "up"])
        self.assert_holds(result["levels"], 100 * np.exp([0.05, 0.1]))
        self.assert_holds(result["levels"].greeks["s"], np.exp([0.05, 0.1]))
        self.assertEqual(result["levels[1]"].mean, result["levels"].mean[1])
        with self.assertRaisesRegex(splrt.Error, "levels, up"):
            _ = result.mean

    def test_a_matrix_may_lie_in_any_order(self):
        matrix = np.arange(6).reshape(3, 2).T
        result = entry("shapes")(pd.DataFrame(matrix), np.True_)
        self.assertEqual(result["twice"].mean.tolist(), (2 * matrix).tolist())
        self.assertEqual((result["rows"].mean.tolist(), result["flag"].mean), ([6, 9], 0))

    def test_finite_differences_and_filters(self):
        result = entry("call", method="pde")(100, 105, 0.2)
        self.assertAlmostEqual(result.mean, call_price(100, 105, 0.2), delta=3 * result.error)
        result = entry("hidden", paths=32768)(1)
        self.assert_holds(result, 0.5)
        self.assertEqual(result.filter["times"], [1])

    def test_samples(self):
        found = entry("trace").sample(5000, [1, 4], s=10)["value"]
        self.assertEqual(found.shape, (5000, 2, 2))
        self.assertEqual(found[7, 0].tolist(), [11, 14])
        np.testing.assert_allclose(found[:, 1].std(axis=0), [1, 2], rtol=0.05)
        profile = entry("profile", paths=3000)
        means = profile.sample(3000, s=100)["levels"].mean(axis=0)
        np.testing.assert_allclose(means, profile(100)["levels"].mean, rtol=1e-12)

    def test_a_table_keeps_names_as_text(self):
        result = entry("call", paths=1000, greeks="s")(100, 100, 0.2)
        self.assertIn("value/s", repr(result))
        self.assertIn("<th>value/s</th>", result._repr_html_())


class Arguments(Case):
    def test_dates(self):
        stamp = pd.Timestamp("2028-01-15")
        for date in stamp, stamp.date(), np.datetime64("2028-01-15"), stamp.tz_localize("Japan"):
            self.assertEqual(entry("same")(date).mean, DAY)
        self.assertEqual(entry("addUp")(pd.date_range(stamp, periods=2)).mean, 2 * DAY + 1)

    def test_what_could_be_misread_is_refused(self):
        for value in datetime.datetime(2028, 1, 15, 12), np.timedelta64(3, "D"), 1j, ["1/2/2028"]:
            with self.subTest(value), self.assertRaisesRegex(splrt.ArgumentError, "`x` has"):
                entry("same")(value)

    def test_no_argument_or_option_lasts_into_the_next_call(self):
        call = entry("call", paths=1000)
        first = call(100, 100, 0.2).mean
        self.assertNotEqual(call.with_options(seed=2, antithetic=True)(100, 100, 0.2).mean, first)
        self.assertEqual(call(100, 100, 0.2).mean, first)
        with self.assertRaisesRegex(splrt.ArgumentError, "missing.*`k`"):
            call(s=100, v=0.2)
        with self.assertRaisesRegex(splrt.ArgumentError, "strike"):
            call(s=100, v=0.2, strike=100)

    def test_errors_and_warnings_are_those_of_splc(self):
        path = self.folder / self.write("bad.spl", "main = 1 +\n")
        with self.assertRaises(splrt.ProgramError) as caught:
            splrt.load(path)
        self.assertEqual(f"{caught.exception}\n", splc("check", path).stderr)
        self.assertRaises(splrt.FileError, splrt.load, self.folder / "none.spl")
        self.assertRaises(splrt.NoValueError, entry("root"), 2)
        self.assertRaisesRegex(splrt.ArgumentError, "pathz", entry, "call", pathz=1)
        with self.assertWarnsRegex(splrt.Note, "every path") as warned:
            entry("call", paths=100)(1, 1000, 0.2)
        self.assertEqual(warned.filename, __file__)


class Books(Case):
    def test_the_columns_are_those_of_splc(self):
        book = pd.DataFrame({"Trade": ["a", "b"], "K": [90, 110], "value": 1}, index=[7, 3])
        found = entry("call", paths=2000, greeks="s").batch(book, s=100, v=0.2)
        self.write("book.csv", book.to_csv(index=False))
        options = [
            "--batch=book.csv",
            "--paths=2000",
            "--greeks=s",
            "--device=reference",
            "s=100",
            "v=0.2",
        ]
        lines = self.succeed("run", self.write("a.spl", SOURCE), "call", *options).stdout
        wanted = list(csv.DictReader(lines.splitlines()))
        self.assertEqual(list(found), list(wanted[0]))
        self.assertEqual(found.loc[3, "value/s"], float(wanted[1]["value/s"]))

    def test_a_bad_row_fails_alone(self):
        book = {"k": [90, None, 110, 100], "v": ["20%", 0.2, 0.3, -1]}
        with self.assertWarnsRegex(splrt.SplWarning, "2 of 4 rows"):
            found = entry("formula").batch(book, s=100)
        wanted = [call_price(100, 90, 0.2), math.nan, call_price(100, 110, 0.3), math.nan]
        np.testing.assert_allclose(found["value"], wanted, rtol=1e-12)
        self.assertEqual([bool(text) for text in found["error"]], [False, True, False, True])

    def test_vectors_in_cells_and_mixed_products(self):
        book = pd.DataFrame(
            {
                "Product": ["Add Up", "same", "addUp"],
                "xs": [[1, 2], None, [4]],
                "x": [None, 5, None],
            }
        )
        found = PROGRAM.batch(book, "product", {"greeks": "x"})
        self.assertEqual((found["value"].tolist(), found["value/x"][1]), ([3, 5, 4], 1))

    def test_a_workbook_s_cells_and_its_total(self):
        book = pd.DataFrame({"id": [*"abc", "Total"], "xs": ["[6M, 25%]", "[1,250, 2]", [2], [9]]})
        with self.assertWarnsRegex(splrt.SplWarning, "2 of 4 rows.*1,250"):
            found = entry("addUp").batch(book)
        np.testing.assert_array_equal(found["value"], [0.75, math.nan, 2, math.nan])

    def both_ways(self, name, text, **reading):
        """What splc makes of a file, and Python of its DataFrame, by label. A failure is NaN."""
        words = ["run", self.write("a.spl", SOURCE), name, "--batch=-", "--device=reference"]
        printed = splc(*words, cwd=self.folder, typed=text).stdout
        book = pd.read_csv(io.StringIO(text), skip_blank_lines=False, **reading)
        with warnings.catch_warnings(action="ignore"):
            found = entry(name).batch(book)
        self.assertEqual(found["value"].isna().tolist(), (found["error"] != "").tolist())
        wanted = pd.read_csv(io.StringIO(printed), float_precision="round_trip")
        self.assertEqual(found["value"].dropna().tolist(), wanted["value"].dropna().tolist())
        return found["value"].tolist()

    def test_text_is_read_as_splc_reads_it(self):
        gap = math.nan
        for name, heading, cells, wanted in [
            ("tenor", "t", "6M|1Y6M|3 Mo|O/N|soon", [0.5, 1.5, 0.25, 1 / 365, gap]),
            ("same", "x", "6M|2Y", [0.5, 2]),
            ("same", "x", "5M|250000", [gap, 250_000]),
            ("same", "x", '(3)|$7|"1,234.5"|5 %|yes', [-3, 7, 1234.5, 0.05, gap]),
            ("same", "x", '"1,234"|8', [gap, 8]),
            ("same", "x", '"1,234"|"0,5"', [1.234, 0.5]),
            ("same", "x", "15/01/2028|01/02/2028|30/02/2028", [DAY, DAY + 17, gap]),
            ("same", "x", "01/02/2028|15-Jan-2028", [gap, DAY]),
            ("switch", "on", "yes|N|1|2", [2, 3, 2, gap]),
            ("addUp", "xs", '"[3M, 1Y6M]"|[]|"[1,250, 2]"|4', [1.75, 0, gap, gap]),
        ]:
            with self.subTest(cells):
                rows = [f"T-{i},{cell}\n" for i, cell in enumerate(cells.split("|"))]
                found = self.both_ways(name, "".join([f"id,{heading}\n", *rows]), dtype=str)
                np.testing.assert_array_equal(found, wanted)
        self.assertEqual(entry("addUp")(["3M", "6M", "1Y6M", 2]).mean, 4.25)
        self.assertRaisesRegex(splrt.Error, "millions", entry("addUp"), pd.Series(["5M", "10M"]))
        self.assertRaisesRegex(splrt.Error, "text", entry("addUp"), ["5\x000", "\ud800"])

    def test_totals_are_those_that_splc_finds(self):
        for rows, trades in [
            ("A,10|A,20|A Total,30|B,45|B,5|B Total,50|Sum,80", [10, 20, 45, 5]),
            ("T-1,12.3|T-2,7.5|,19.8|T-3,4.1|T-4,3|,7.1", [12.3, 7.5, 4.1, 3]),
            ("T-1,123.4|T-2,75.1|T-3,41.7|Portfolio,240.2", [123.4, 75.1, 41.7]),
            ("1,12.3|2,7.5|,19.8", [12.3, 7.5]),
            ("Total,5|a,2|b,3", [2, 3]),
            ("a,2|b,3|Summe,5|,|Source: the desk,", [2, 3]),
            ("2027,2|2028,3|2029,4|NPV,8.1", [2, 3, 4]),
            ("T-1,100|T-2,100|T-3,200", [100, 100, 200]),
        ]:
            with self.subTest(rows):
                found = self.both_ways("same", "row,x\n" + rows.replace("|", "\n"))
                self.assertEqual([each for each in found if each == each], trades)

    def test_doubts_about_totals_are_told(self):
        with self.assertWarnsRegex(splrt.SplWarning, "row 1 may be a total"):
            entry("same").batch({"id": ["Shell", "Total", "BP"], "x": [12.3, 7.5, 19.9]})
        desks = ["Rates", "T-1", "T-2", "T-3", "Credit", "T-4"]
        book = {"id": desks, "x": [2402.5, 1234.1, 751.2, 417.2, 9, 9]}
        self.assertRaisesRegex(splrt.Error, "row 0 .* subtotals", entry("same").batch, book)
        trades = pd.DataFrame({"desk": ["A", "B"], "x": [2.5, 3]})
        with self.assertWarnsRegex(splrt.SplWarning, "first row 2: .*total"):
            entry("same").batch(trades.pivot_table("x", "desk", aggfunc="sum", margins=True))

    def test_a_book_without_results_has_their_columns(self):
        root = entry("root", greeks="a")
        found = root.batch(pd.DataFrame({"a": []}))
        self.assertEqual(list(found), ["a", "value", "value/a", "value/a_method", "error"])
        with self.assertWarnsRegex(splrt.SplWarning, "2 of 2 rows"):
            found = root.batch({"a": [2, "two"]})
        np.testing.assert_array_equal(found["value"], [math.nan] * 2)
        self.assertIn("value", entry("addUp").batch({"xs": []}))
        with self.assertWarnsRegex(splrt.SplWarning, "1 of 1 rows"):
            self.assertIn("value", entry("addUp").batch({"xs": ["[1, two]"]}))
        with self.assertWarnsRegex(splrt.SplWarning, "1 of 1 rows"):
            self.assertIn("value", PROGRAM.batch({"product": ["root"], "a": [2]}, "product"))

    def errors(self, text, book, **arguments):
        with warnings.catch_warnings(action="ignore"):
            return list(
                splrt.expression(text, device="reference").batch(book, **arguments)["error"]
            )

    def test_dates_that_became_numbers(self):
        years = r"\today expiry -> yearFraction today expiry"
        total = r"\today expiry -> sum (yearFraction today expiry)"
        today, day = datetime.date(2027, 1, 15), pd.Timestamp("2028-01-15")
        for text, cells, wanted in [
            (years, [day, 46767, 46768], [0, 1, 1]),
            (years, np.array([46500.5, 20280115]), [1, 1]),
            (years, np.array([DAY]), [0]),
            (total, [[46477, 46568], "[2027-03-31, 46568]", [day, 46568], [day]], [1, 1, 1, 0]),
            (total, np.array([[46477, 46568]]), [1]),
            (r"\today expiry -> expiry - today", [day, 46767, 46768], [0, 1, 1]),
        ]:
            with self.subTest(cells=cells):
                found = self.errors(text, {"expiry": cells}, today=today)
                self.assertEqual(["lost its format" in each for each in found], wanted)
        self.assertEqual(self.errors(years, {"expiry": [46767]}, today=46402), [""])
        with self.assertWarnsRegex(splrt.SplWarning, "written as numbers"):
            splrt.expression(r"\expiry -> expiry + 0").batch({"expiry": [46500]})
        with warnings.catch_warnings(action="error"):
            splrt.expression(r"\now pay -> now + pay").batch({"pay": [45250, 52000]}, now=today)
            flows = splrt.expression(r"\flows -> flows[0][1]")([["2028-01-15", 50_000]])
        self.assertEqual(flows.mean, 50_000)

    def test_a_total_shows_by_a_gap_in_the_index(self):
        for index in [[1001, 1002, None], pd.to_datetime(["2027-01-04", "2027-01-05", None])]:
            book = pd.DataFrame({"x": [120, 415, 535]}, pd.Index(pd.Series(index)))
            self.assertEqual(["total" in e for e in self.errors(r"\x -> x + 0", book)], [0, 0, 1])

    def test_a_bad_cell_fails_only_its_row_and_names_a_cure(self):
        times = np.array(["2027-03-31T00", "2027-03-31T16"], "datetime64[h]")
        found = self.errors(r"\x -> x + 0", {"x": times})
        self.assertEqual(["time of day" in each for each in found], [False, True])
        self.assertIn("`thousands`", self.errors(r"\x -> x + 0", {"x": ["1,000", "2,500"]})[0])

    def test_a_tuple_of_vectors_is_a_column(self):
        self.assertEqual(entry("addUp").batch({"xs": ([1], [1, 2])})["value"].tolist(), [1, 3])

    def test_entries_that_share_a_column_each_read_it_their_way(self):
        program = splrt.compile("a x = if x then 1 else 0\nb x = x + 1")
        found = program.batch({"p": ["a", "b"], "x": ["yes", "5%"]}, "p", {"device": "reference"})
        self.assertEqual(found["value"].tolist(), [1, 1.05])

    def test_an_empty_book_has_the_columns_of_a_full_one(self):
        text = r"\s -> fmap (\p -> [p 1, p 0.5]) (underlying s 0 20%)"
        for options in [{"paths": 64}, {"method": "pde"}]:
            model = splrt.expression(text, device="reference", greeks="s", **options)
            self.assertEqual(list(model.batch({"s": []})), list(model.batch({"s": [100]})))

    def test_series_in_different_orders_are_refused(self):
        book = {"s": pd.Series({"a": 120, "b": 90}), "v": pd.Series({"b": 0.2, "a": 0.4})}
        self.assertRaisesRegex(splrt.Error, "index", entry("formula").batch, book, k=100)

    def test_a_ladder(self):
        found = entry("formula").ladder({"s": [90, 110], "v": [0.2, 0.3]}, k=100)
        wanted = [call_price(s, 100, v) for s in (90, 110) for v in (0.2, 0.3)]
        np.testing.assert_allclose(found["value"], wanted, rtol=1e-12)


class Calibration(Case):
    def test_every_method_finds_the_volatility_within_its_error(self):
        strikes = [90, 100, 120]
        targets = [call_price(100, k, 0.25) for k in strikes]
        for options in {"method": "pde"}, *({"paths": 20_000, "seed": n} for n in range(5)):
            fit = splrt.calibrate(
                entry("calls", **options), targets, {"v": 0.1}, {}, {"ks": strikes}
            )
            self.assertLess(abs(fit.parameters["v"] - 0.25), 4 * fit.errors["v"])
            self.assertLess(fit.errors["v"], 0.005)

    def test_weights_bounds_and_vectors(self):
        xs, ys, weights = np.arange(4.0), np.array([1, 3, 4, 9]) * 1e-9, [1, 2, 3, 0.5]
        start, fixed = {"ab": [1e-9, 1e-9]}, {"xs": xs}
        fit = splrt.calibrate(entry("line"), ys, start, fixed=fixed, weights=weights)
        np.testing.assert_allclose(fit.parameters["ab"], np.polyfit(xs, ys, 1, w=weights)[::-1])
        fit = splrt.calibrate(entry("line"), ys, start, {"ab": (None, [1, 2e-9])}, fixed)
        np.testing.assert_allclose(fit.parameters["ab"], [np.mean(ys - 2e-9 * xs), 2e-9], rtol=1e-4)

    def test_targets_keep_their_labels_and_shape(self):
        fit = splrt.calibrate(entry("pair"), pd.Series({"y": 2, "x": 0}), {"a": 1, "b": 1})
        np.testing.assert_allclose(list(fit.parameters.values()), [0, 2], atol=1e-9)
        with self.assertRaisesRegex(splrt.ArgumentError, r"shape, \(2, 3\)"):
            splrt.calibrate(entry("grid"), np.ones((3, 2)), {"a": 1})

    def test_labels_are_matched_or_refused(self):
        start = pd.Series({"a": 1.0, "b": 1.0})
        for targets in pd.Series({"Y": 2, "X": 0}), pd.DataFrame({"quote": [2, 0]}, ["y", "x"]):
            fit = splrt.calibrate(entry("pair"), targets, start)
            np.testing.assert_allclose(list(fit.parameters.values()), [0, 2], atol=1e-9)
        with self.assertRaisesRegex(splrt.ArgumentError, "must name just these"):
            splrt.calibrate(entry("pair"), pd.Series({"atm": 2, "otm": 0}), start)
        ys, weights = (pd.Series(own, [5, 6, 7, 8]) for own in ([1.0, 3, 4, 9], [1, 2, 3, 0.5]))
        fixed = {"xs": np.arange(4.0)}
        for wrap in pd.Series.copy, pd.Series.to_frame, lambda series: {"value": series}:
            fit = splrt.calibrate(
                entry("line"), wrap(ys), {"ab": [1, 1]}, {}, fixed, wrap(weights[::-1])
            )
            np.testing.assert_allclose(
                fit.parameters["ab"], np.polyfit(range(4), ys, 1, w=weights)[::-1]
            )

    def test_labels_that_conflict_are_refused(self):
        start, quotes = {"a": 1, "b": 1}, pd.DataFrame(np.ones((2, 3)), [1, 2], [90, 100, 110])
        with self.assertRaisesRegex(splrt.ArgumentError, "name them too"):
            splrt.calibrate(entry("pair"), pd.Series({"y": 2, "x": 0}), start, weights=[10, 1])
        with self.assertRaisesRegex(splrt.ArgumentError, "different labels"):
            splrt.calibrate(entry("grid"), quotes, {"a": 1}, weights=quotes.unstack())
        square = pd.DataFrame(np.ones((2, 2))).rename_axis(index="expiry", columns="tenor").stack()
        with self.assertRaisesRegex(splrt.ArgumentError, "different labels"):
            line = {"ab": [1, 1]}, {}, {"xs": range(4)}
            splrt.calibrate(entry("line"), square, *line, square.swaplevel())
        with self.assertRaisesRegex(splrt.ArgumentError, "must name the outputs"):
            splrt.calibrate(entry("pair"), pd.Series([1, 2], ["C", "C"]), start)
        with self.assertRaisesRegex(splrt.ArgumentError, "the same output"):
            splrt.calibrate(entry("pair"), {"x": 1, "X": 2, "y": 3}, start)
        shuffled, plain = pd.Series([1.0, 2, 4], [1, 2, 0]), pd.Series([1, 2, 3])
        with self.assertRaisesRegex(splrt.ArgumentError, "different labels"):
            splrt.calibrate(entry("line"), shuffled, {"ab": [1, 1]}, {}, {"xs": [0, 1, 2]}, plain)

    def test_weights_follow_their_strikes_between_layouts(self):
        ys, weights = pd.Series([1.0, 3, 9], [0.0, 1, 3]), pd.Series([9, 3, 1], [3.0, 1, 0])
        truth = np.polyfit(ys.index, ys, 1, w=[1, 3, 9])[::-1]
        for targets in {"value": ys}, ys.to_frame("Value"), ys.to_frame("mid").T:
            fit = splrt.calibrate(
                entry("line"), targets, {"ab": [1, 1]}, {}, {"xs": ys.index}, weights
            )
            np.testing.assert_allclose(fit.parameters["ab"], truth)

    def test_a_table_names_fields_in_any_layout(self):
        table = pd.DataFrame({"down": [-3.0, -1], "up": [6.0, 2]}, [3, 1])
        for body in "{up = 2 * a * ks, down = -ks}", "map (\\k -> {up = 2 * a * k, down = -k}) ks":
            own = splrt.compile(f"f a ks = {body}").entry("f")
            with self.assertRaisesRegex(splrt.ArgumentError, "different orders"):
                fields = {"up": table.up, "down": table.down[::-1]}
                splrt.calibrate(own, fields, {"a": 3}, fixed={"ks": table.index})
            for targets in table, table.T, table.stack(), dict(table):
                fit = splrt.calibrate(own, targets, {"a": 3}, fixed={"ks": table.index})
                self.assertAlmostEqual(abs(fit.residuals).max(), 0)

    def test_an_answer_of_0_is_a_fit(self):
        own = splrt.compile("f q = blackScholesCall (100 * exp (-q)) 90 0 0.2 1").entry("f")
        fit = splrt.calibrate(own, own(q=0).mean + 4e-15, {"q": 0.02})
        self.assertAlmostEqual(fit.parameters["q"], 0)
        self.assertTrue(fit.converged)

    def test_a_noisy_output_excuses_no_miss_in_another(self):
        source = "f m s = fmap (\\x -> {mean = x, tail = x > 30000}) (lognormal m s)"
        targets = {"mean": math.exp(9.32), "tail": 0.0508998}  # at 9 and 0.8
        with warnings.catch_warnings(action="ignore"):
            fit = splrt.calibrate(
                splrt.compile(source).entry("f", paths=4000),
                targets,
                {"m": 9, "s": 0.5},
                {"s": (0.01, 3)},
            )
        self.assertTrue(not fit.converged or abs(fit.parameters["s"] - 0.8) < 4 * fit.errors["s"])

    def test_it_lands_on_a_bound(self):
        survival = splrt.compile("f h = exp (-[h[0], h[0] + h[1], sum h])").entry("f")
        targets, start = np.exp([0, 0, -0.02]), {"h": [0.01] * 3}
        fit = splrt.calibrate(survival, targets, start, {"h": ([0, 0, None], None)})
        np.testing.assert_allclose(fit.parameters["h"], [0, 0, 0.02], atol=1e-9)
        with self.assertRaisesRegex(splrt.ArgumentError, "lowest, highest"):
            splrt.calibrate(survival, targets, start, {"h": [(0, 1)] * 3})

    def test_one_flat_parameter_among_others_is_no_fit(self):
        source = "f a b = [blackScholesCall 100 100 2% a 1, blackScholesCall 100 130 2% b (1/12)]"
        with self.assertWarnsRegex(splrt.SplWarning, "did not converge"):
            splrt.calibrate(splrt.compile(source).entry("f"), [10.87, 0.23], {"a": 0.05, "b": 0.05})

    def test_neither_a_flat_start_nor_a_worthless_quote_passes_for_a_fit(self):
        with self.assertWarnsRegex(splrt.SplWarning, "did not converge"):
            splrt.calibrate(entry("formula"), 10, {"v": 1e-4}, fixed={"s": 100, "k": 90})
        with self.assertWarnsRegex(splrt.SplWarning, "did not converge"):
            splrt.calibrate(entry("formula"), 0.1, {"v": 0.05}, {"v": (0, 5)}, {"s": 100, "k": 170})
        calls, fixed = entry("calls", paths=4000), {"ks": [100, 900]}
        with warnings.catch_warnings(action="ignore"):
            fit = splrt.calibrate(calls, [10.45, 0], {"v": 0.05}, {}, fixed, most_evaluations=2)
        self.assertFalse(fit.converged)

    def test_it_leaves_a_start_at_a_bound_of_0(self):
        fit = splrt.calibrate(entry("pair"), [3, 4], {"a": 0, "b": 0}, {"a": (0, None)})
        np.testing.assert_allclose(list(fit.parameters.values()), [3, 4])
        self.assertAlmostEqual(splrt.calibrate(entry("same"), 1e9, {"x": 0}).residuals[0], 0, 3)

    def test_it_keeps_to_the_domain(self):
        self.assertAlmostEqual(
            splrt.calibrate(entry("root"), 0.1, {"a": 0.6}).parameters["a"], 0.99
        )

    def test_it_says_when_it_did_not_converge(self):
        for words, name, targets, start, most in [
            ("do not determine a", "product", [1, 2], {"a": 3, "b": 2}, 200),
            ("more than 2 evaluations", "root", 30, {"a": 0.5}, 2),
        ]:
            with self.assertWarnsRegex(splrt.SplWarning, words):
                fit = splrt.calibrate(entry(name), targets, start, most_evaluations=most)
            self.assertFalse(fit.converged)


class Manual(Case):
    def test_the_tour(self):
        with contextlib.chdir(ROOT / "examples/python"):
            tour = runpy.run_path("tour.py")
        truth = call_price(100, 100, 0.2)
        self.assert_holds(tour["result"], truth)
        self.assertAlmostEqual(tour["exact"].mean, truth, delta=2e-4)
        self.assertEqual(tour["priced"]["value"][1], tour["result"].mean)
        # The quotes are QuantLib's, rounded to cents.
        np.testing.assert_allclose(list(tour["fit"].parameters.values()), [0.04, 0.5, -0.6], 0.02)


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
