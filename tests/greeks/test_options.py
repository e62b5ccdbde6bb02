"""How Greeks are asked for and written: options, formats and batches."""

import csv
import io
import json
import unittest

from splc import SplcTest, splc

MODEL = r"""
main s k = fmap (\z -> {call = max 0 (s * exp z - k), digital = s * exp z > k}) normal
cubic x y = x^3 * y
flags up long x = if up && long then x else -x
ladder n x = x * range n
corner x = max x 1 + indicator (x > 1)
total curve = fmap (\z -> (2 + z) * dot curve (10 ^ (range 80 / 20))) normal
"""
RUN = "run", "model.spl", "--paths=4000"
MAIN = *RUN, "s=1", "k=1.1"


class Greeks(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("model.spl", MODEL)

    def greeks(self, *words):
        outputs = self.report(*words)["outputs"]
        return {f"{o['name']}/{greek['wrt']}": greek for o in outputs for greek in o["greeks"]}

    def table(self, *words):
        return list(csv.DictReader(io.StringIO(self.succeed(*words).stdout)))


class Options(Greeks):
    def test_names_add_up(self):
        found = self.greeks(*RUN, "cubic", 2, 5, "--greeks", "y, x:x", "--greeks=x")
        means = {name: greek["mean"] for name, greek in found.items()}
        self.assertEqual(means, {"value/y": 8, "value/x:x": 60, "value/x": 60})

    def test_a_method_and_a_bump_are_used(self):
        options = "--greeks=all", "--greek-method=y=adjoint,bump", "--bump", "x = 1/2, y=1"
        x, y = self.greeks(*RUN, "cubic", 2, 5, *options).values()
        difference = 5 * (2.5**3 - 1.5**3)
        self.assertEqual((x["mean"], x["method"], x["bump"]), (difference, "bump", 0.5))
        self.assertEqual(y, {"wrt": "y", "mean": 8, "stderr": 0, "method": "adjoint"})

    def test_a_mixed_difference_has_both_bumps(self):
        options = "--greeks=s:k", "--greek-method=bump", "--bump=s=0.125", "--bump=k=25%"
        greek = self.greeks(*MAIN, *options)["call/s:k"]
        self.assertEqual((greek["bump"], greek["second_bump"]), (0.125, 0.25))

    def test_mistakes_are_named(self):
        for pattern, *options in [
            ("must be parameters", "--greeks=s,,k"),
            ("must be parameters", "--greeks=s k"),
            ("`off`", "--greeks=off"),
            ("adjoint or bump, not `exact`", "--greeks=s", "--greek-method=s=exact"),
            ("`spot`", "--greeks=s", "--greek-method=spot=bump"),
            ("`spot`", "--greeks=s", "--bump=spot=1"),
            ("a parameter and a finite size", "--greeks=s", "--bump=1%"),
            ("a parameter and a finite size", "--greeks=s", "--bump=s="),
            ("above 0", "--greeks=s", "--bump=s=-1"),
            ("finite", "--greeks=s", "--bump=s=inf"),
            ("need `--greeks`", "--bump=s=1"),
            ("need `--greeks`", "--greek-method=bump"),
        ]:
            with self.subTest(options):
                self.refuse(2, pattern, *MAIN, *options)
        self.refuse(2, "no Greeks", "plot", *MAIN[1:], "--greeks=s")

    def test_emit_shows_the_kernel_with_its_greeks(self):
        words = "emit", "model.spl", "total", "curve=range 80"
        alone, with_greeks = self.succeed(*words), self.succeed(*words, "--greeks=curve[3]")
        self.assertNotEqual(with_greeks.stdout, alone.stdout)

    def test_no_other_figure_changes(self):
        for options in [
            ["--quantiles=0.9", "--bias"],
            ["--antithetic", "--rng=mrg32k3a"],
            ["--rng=sobol"],
            ["--tolerance=0.02", "--paths=1e6"],
        ]:
            with self.subTest(options):
                outputs = self.report(*MAIN, *options, "--greeks=all,s:s")["outputs"]
                self.assertEqual([len(output.pop("greeks")) for output in outputs], [3, 3])
                self.assertEqual(outputs, self.report(*MAIN, *options)["outputs"])


class Formats(Greeks):
    def test_an_exact_table_has_no_errors(self):
        done = self.succeed(*RUN, "cubic", 0.5, 100, "--greeks=all,x:x")
        lines = ["by   derivative  method", "x     75         adjoint", "y      0.125     adjoint"]
        self.assertEqual(done.stdout.splitlines(), ["12.5", *lines, "x:x  300         adjoint"])

    def test_text_is_json_rounded(self):
        words = *MAIN, "--greeks=s,s:s"
        greeks = self.greeks(*words)
        heading, *lines = self.succeed(*words).stdout.splitlines()[4:]
        self.assertRegex(heading, "^ +by +derivative +standard error +95% interval +method +bump$")
        for line, (name, greek) in zip(lines, greeks.items(), strict=True):
            output, by, mean, error, low, high, method, *bump = line.split()
            self.assertEqual((f"{output}/{by}", method), (name, greek["method"]))
            self.assertEqual(line.index(method), heading.index("method"))
            shown = mean, error, low.strip("[,"), high.strip("]")
            exact = greek["mean"], greek["stderr"], *greek["interval"]
            for text, number in zip(shown, exact, strict=True):
                self.assertAlmostEqual(float(text), number, delta=greek["stderr"] / 19)
            sizes = {greek[key] for key in ("bump", "second_bump") if key in greek}
            self.assertEqual(bump, [f"{size:.4g}" for size in sizes])

    def test_decimal_points_line_up(self):
        done = self.succeed(*RUN, "total", "curve=range 80", "--greeks=curve")
        lines = done.stdout.splitlines()[3:]
        self.assertEqual([line.split()[0] for line in lines], [f"curve[{i}]" for i in range(80)])
        points = {
            line.index(" " + (value := line.split()[1])) + len(value.split(".")[0])
            for line in lines
        }
        self.assertEqual(len(points), 1)

    def assert_row_holds(self, row, greeks):
        for name, greek in greeks.items():
            cells = float(row[name]), float(row[name + "_stderr"]), row[name + "_method"]
            self.assertEqual(cells, (greek["mean"], greek["stderr"], greek["method"]))

    def test_csv_is_json_in_columns(self):
        (row,) = self.table(*MAIN, "--greeks=all", "--format=csv")
        self.assert_row_holds(row, self.greeks(*MAIN, "--greeks=all"))
        self.assertEqual(
            list(row)[2:7], ["call_stderr", "call/s", "call/s_stderr", "call/s_method", "call/k"]
        )

    def test_rows_are_lone_runs(self):
        self.write("book.csv", "k,call/s\n0.5,old\n1.1,old\n3,old\n")
        words = *RUN, "s=1", "--greeks=all,s:s"
        rows = self.table(*words, "--batch=book.csv")
        lines = self.succeed(*words, "--batch=book.csv", "--format=json").stdout.splitlines()
        for row, line, k in zip(rows, lines, (0.5, 1.1, 3), strict=True):
            self.assert_row_holds(row, self.greeks(*words, f"k={k}"))
            self.assertEqual(json.loads(line)["outputs"], self.report(*words, f"k={k}")["outputs"])
            self.assertEqual(row["call/s_input"], "old")

    def test_rows_may_differ_in_method(self):
        self.write("book.csv", "x\n2\n1\n0\n")
        rows = self.table(*RUN, "corner", "--greeks=x", "--batch=book.csv")
        self.assertEqual([row["value/x_method"] for row in rows], ["adjoint", "bump", "adjoint"])
        self.assertEqual([rows[0]["value/x"], rows[2]["value/x"]], ["1", "0"])

    def test_notes_on_parameters_name_no_row(self):
        self.write("book.csv", "x\n2\n1\n")
        done = self.succeed(*RUN, "flags", "True", "False", "--greeks=all", "--batch=book.csv")
        notes = [f"note: `{name}` is a Bool, so it has no Greek" for name in ("up", "long")]
        self.assertEqual(done.stderr.splitlines(), notes)

    def test_rows_may_differ_in_length_or_fail(self):
        self.write("book.csv", "n\n-1\n1\n2\n")
        done = splc(*RUN, "ladder", "x=3", "--greeks=x", "--batch=book.csv", cwd=self.folder)
        header, failed, *rows = done.stdout.splitlines()
        columns = (f"value[{i}]{end}" for i in (0, 1) for end in ("", "/x", "/x_method"))
        self.assertEqual((done.returncode, header), (1, f"n,{','.join(columns)},error"))
        self.assertRegex(failed, '^-1,{7}"line 2')
        self.assertEqual(rows, ["1,0,0,adjoint,,,,", "2,0,0,adjoint,3,1,adjoint,"])


if __name__ == "__main__":
    unittest.main()
