"""A table gives the numbers that were meant, however it was saved, or a precise error."""

import datetime
import math
import random
import struct
import subprocess
import unittest

from books import BookTest, rows_of
from splc import SPLC, splc

PAIR = "main x y = {a = x, b = y}"
CLEAN = "name,x,y\nZoë,1250.5,0.05\nÅsa,-3,1.125\n"
EUROPEAN = "Bücher, 2027;;\r\n;;\r\nName;X;Y\r\nZoë;1.250,5;5 %\r\n;;\r\nÅsa;-3;1,125\r\n"


def day(year, month, number):
    return (datetime.date(year, month, number) - datetime.date(1970, 1, 1)).days


class Reading(BookTest):
    def column(self, cells, *words, separator=";"):
        """For each cell, its number or its error."""
        table = "".join(f'{i}{separator}"{cell}"\n' for i, cell in enumerate(cells))
        done = self.run_book("main x = x", f"id{separator}x\n" + table, *words)
        found = [row["error"] or float(row["value"]) for row in rows_of(done.stdout)]
        self.assertEqual(len(found), len(cells), done.stderr)
        self.assertEqual(done.returncode, any(isinstance(each, str) for each in found))
        return found

    def test_ways_of_saving(self):
        for table in [
            CLEAN,
            CLEAN.strip(),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace(",", "\t"),
            CLEAN.replace(",", " |\u00a0"),
            CLEAN.replace("\n", ",\n"),
            "sep=,\nx,7\n\n" + CLEAN,
            '"name", "x" ,"y"\n"Zoë","1,250.5","5%"\n   \n"Åsa","(3)","1125e-3"\n',
            *(EUROPEAN.encode(code) for code in ["utf-8-sig", "utf-16", "utf-32"]),
        ]:
            with self.subTest(table):
                rows = self.priced(PAIR, table)
                found = [(next(iter(row.values())), row["a"], row["b"]) for row in rows]
                self.assertEqual(found, [("Zoë", "1250.5", "0.05"), ("Åsa", "-3", "1.125")])

    def test_numbers(self):
        cells = {
            "1 234 567,5": 1234567.5,
            "1'234.5": 1234.5,
            "12,34,567.5": 1234567.5,
            "−2,5E-03": -0.0025,
            "+.5": 0.5,
            "7%": 0.07,
            "-$1,000.25": -1000.25,
            "12,5 €": 12.5,
            "0.125": 0.125,
            "$-": 0,
            " $ -   ": 0,
            "- €": 0,
        }
        self.assertEqual(self.column(list(cells)), list(cells.values()))

    def test_what_is_no_number(self):
        cells = [
            "1,2,3",
            "1 2",
            "12,34.5",
            "1,234,56",
            "1e",
            "-",
            "$",
            "--1",
            "-1-",
            "(1-)",
            "(1",
            "5%%",
            "0x10",
            "NaN",
            ".",
        ]
        for line, (cell, error) in enumerate(zip(cells, self.column(cells), strict=True), 2):
            self.assertEqual(error, f"line {line}, column 2 (x): `{cell}` is text, not a number")
        self.assertRegex(self.column(["1e999"])[0], "too large")
        self.assertEqual(self.column([""]), ["line 2, column 2 (x): the cell is empty"])

    def test_doubles_pass_through_with_their_shortest_digits(self):
        draw = random.Random(1)
        numbers = [draw.uniform(-1, 1) * 10 ** draw.randint(-18, 18) for _ in range(20000)]
        numbers += [round(draw.uniform(0, 1000), draw.randint(0, 12)) for _ in range(5000)]
        numbers += struct.unpack("2000d", draw.randbytes(16000))
        for power in [2.0**n for n in range(-60, 60)] + [float(f"1e{n}") for n in range(-20, 24)]:
            numbers += [math.nextafter(power, 0), power, math.nextafter(power, math.inf)]
        numbers = [number for number in numbers if math.isfinite(number)]
        rows = self.priced("main x = x", "x\n" + "\n".join(map(repr, numbers)))
        self.assertEqual([float(row["value"]) for row in rows], numbers)
        for row, number in zip(rows, numbers, strict=True):
            if 1e-14 <= abs(number) < 1e15:
                self.assertEqual(len(row["value"]), len(repr(number).removesuffix(".0")), number)

    def test_the_column_settles_a_doubtful_mark(self):
        self.assertEqual(self.column(["1,234", "0,5"]), [1.234, 0.5])
        self.assertEqual(self.column(["1,234", "0.5"]), [1234, 0.5])
        self.assertEqual(self.column(["1.234", "1.000.000"]), [1234, 1e6])
        self.assertEqual(self.column(["1.234"], separator=","), [1.234])
        self.assertEqual(self.column(["1,234"], "--decimal=point"), [1234])
        self.assertEqual(self.column(["1,234"], "--decimal=comma"), [1.234])
        self.assertRegex(self.column(["0.5"], "--decimal=comma")[0], "--decimal")
        for cells, separator in [
            (["1,234", "7"], ";"),
            (["1.234", "7"], ";"),
            (["1,234", "7"], ","),
            (["1.234", "0.5", "0,5"], ","),
        ]:
            error = self.column(cells, separator=separator)[0]
            self.assertRegex(error, rf"line 2, column 2 \(x\): `{cells[0]}` is ambiguous")

    def test_other_columns_settle_it_only_if_they_agree_with_the_separator(self):
        self.assertEqual(self.priced(PAIR, "x;y\n1.250;0,5\n")[0]["a"], "1250")
        self.assertEqual(self.priced(PAIR, 'x,y\n"1,250",0.5\n')[0]["a"], "1250")
        self.assertEqual(self.priced(PAIR, 'x,y,legs\n1.250,2,"1,2"\n')[0]["a"], "1.25")
        for table in ["x;y\n1,250;0.5\n", "x;y\n4.125%;0,5\n", 'x,y\n1.250,"0,5"\n']:
            self.assertIn("ambiguous", self.priced(PAIR, table, status=1)[0]["error"])

    def test_dates(self):
        cells = ["2027-03-04", "2027/3/4", "4 Mar 2027", "04-MAR-2027", "March 4, 2027"]
        cells += ["2027-03-04 00:00:00", "2027-03-04 00:00:00-05:00", "2027-03-04T00:00+0900"]
        self.assertEqual(self.column(cells), [day(2027, 3, 4)] * len(cells))
        self.assertEqual(self.column(["03/04/2027", "31/12/2027"])[0], day(2027, 4, 3))
        self.assertEqual(self.column(["03/04/2027", "12/31/2027"])[0], day(2027, 3, 4))
        self.assertEqual(self.column(["03.04.2027"], "--dates=dmy"), [day(2027, 4, 3)])
        self.assertEqual(self.column(["03.04.2027"], "--dates=mdy"), [day(2027, 3, 4)])
        days = [datetime.date(1899, 12, 1) + datetime.timedelta(n) for n in range(0, 80000, 13)]
        self.assertEqual(self.column(days), [day(d.year, d.month, d.day) for d in days])

    def test_doubtful_dates(self):
        for cells, cause in [
            (["03/04/2027", "05/05/2027"], "day or the month"),
            (["03/04/2027", "31/12/2027", "12/31/2027"], "day or the month"),
            (["31/12/27"], "two digits"),
            (["2100-02-29"], "does not exist"),
            (["2027-12-32"], "does not exist"),
            (["2027-03-04 16:30"], "time of day"),
            (["2027-03-04 00:30:00-05:00"], "time of day"),
        ]:
            self.assertRegex(self.column(cells)[0], f"line 2, column 2 .*{cause}")

    def test_tenors(self):
        cells = {"1D": 1 / 365, "2W": 14 / 365, "6M": 0.5, "1y": 1, "3 Mo": 0.25, "10 Yr": 10}
        cells |= {"1.5 Month": 0.125, "4 WEEKS": 28 / 365, "1Y6M": 1.5, "2,5Y": 2.5, "30-year": 30}
        self.assertEqual(self.column(list(cells)), list(cells.values()))
        for error in self.column(["1Y", "6M1Y", "1X", "-1Y", "Y", "1Y ago", "1,000D"])[1:]:
            self.assertIn("is text, not a number", error)
        self.assertEqual(self.column(["1M", "ON"], "--map=x=1M:0.08,ON:0"), [0.08, 0])

    def test_millions_are_not_months(self):
        self.assertIn("months or millions", self.column(["5M", "500K"])[0])
        rows = self.priced("main notional = notional", "Notional\n5M\n", status=1)
        self.assertIn("months or millions", rows[0]["error"])

    def test_serial_numbers_for_dates_get_a_note(self):
        for table in ["expiry\n46477\n", "expiry\n20270331\n", "expiry\n2027-03-31\n7\n"]:
            self.assertIn("since 1970", self.run_book("main expiry = expiry", table).stderr)

    def test_a_serial_number_among_dates_fails_its_row(self):
        table = "expiry\n2027-03-31\n46477\n20270331\n"
        rows = self.priced("main expiry = expiry", table, status=1)
        self.assertEqual(["lost its format" in row["error"] for row in rows], [False, True, True])

    def lost_dates(self, program, table, *words):
        rows = rows_of(self.run_book(program, table, *words).stdout)
        return ["lost its format" in row["error"] for row in rows]

    def test_a_serial_number_fails_however_it_is_written(self):
        table = 'x\n2027-03-31\n46477.0\n"46,477"\n46477.5\ninf\n'
        self.assertEqual(self.lost_dates("main x = min x 1", table), [0, 1, 1, 1, 0])
        table = 'xs\n"[2027-03-31, 46568]"\n"[1, 46568]"\n'
        self.assertEqual(self.lost_dates("main xs = sum xs", table), [1, 0])

    def test_serial_numbers_fail_where_the_program_takes_dates(self):
        today = "today=2027-01-01"
        for program, table, *words in [
            ("main today x = yearFraction today x", "x\n46500\n31000\n", today),
            ("main today x = yearFraction today x", "x\n46500\n31000\n", "today=1960-01-01"),
            (
                "main today x = yearFraction today x",
                "x,today\n46500,2027-01-01\n46500,2027-01-01\n",
            ),
            (
                "main today x = yearFraction today x",
                "x,today\n20270331,20270101\n20270630,20270101\n",
            ),
            (
                "import calendars\nmain today dob = actual360 dob today",
                "DOB\n21916\n25570\n",
                today,
            ),
            (
                "t0 = 2027-01-01\nf = yearFraction t0\nmain x = let y = x + 2 in f $ y",
                "x\n46477\n5e4\n",
            ),
            ("import calendars\nmain x = following target x", "x\n46477\n2958465\n"),
            (
                "main today x = sum (map (\\d -> yearFraction today d) x)",
                "x\n[46477]\n[5e4]\n",
                today,
            ),
        ]:
            with self.subTest(program, table=table):
                self.assertEqual(self.lost_dates(program, table, *words), [True, True])

    def test_serial_numbers_fail_in_a_vector_of_dates(self):
        program = self.write("p.spl", "main xs today = sum (yearFraction today xs)")
        words = ["run", program, "@" + str(self.write("t.csv", "x\n46753\n47118\n"))]
        self.assertEqual(self.succeed(*words, "46388").stdout, "3\n")
        done = splc(*words, "2027-01-01", cwd=self.folder)
        self.assertEqual((done.returncode, "lost its format" in done.stderr), (1, True))

    def test_numbers_that_count_the_right_days_are_read(self):
        for body, table, *words in [
            ("yearFraction today x", "x\n21184\n", "today=2027-01-01"),
            ("yearFraction today x", "x\n21184\n39000\n", "today=2027-01-01"),
            ("yearFraction today (x - 25569)", "x\n46753\n", "today=2027-01-01"),
            ("yearFraction today x", "x\n46753\n", "today=46388"),
            ("yearFraction today x", "x,today\n46753,46388\n"),
            ("yearFraction today x", "x,today\n33000,32635\n"),
            ("yearFraction today x", "x,today\n365,0\n36500,0\n"),
            ("x[1] * yearFraction today x[0] / 5e4", 'x\n"[21184, 5e4]"\n', "today=2027-01-01"),
            (
                "if x > 4e4 then yearFraction today (x - 25569) else yearFraction today x",
                "x\n46753\n",
                "today=2027-01-01",
            ),
        ]:
            with self.subTest(body, table=table):
                rows = self.priced(f"main today x = {body}", table, *words)
                self.assertEqual(rows[0]["value"], "1")

    def test_a_trade_is_never_dropped_for_a_category_or_a_gap(self):
        for table, is_priced in [
            ("id,risk,x|5811,Low,45|9923,High,38|1207,Low,60|4410,Average,57", True),
            ("id,loss,x|AX58,Partial,45|BQ99,Partial,38|AX12,Partial,60|CC44,Total,57", True),
            ("class,x|Pref,45|Std,38|Pref,60|Smoker,41|Std,57", True),
            ("barrier,x|120,10|130,10|,10", True),
            ("name,class,x|Anna,Pref,45|Tom,Smoker,38|Lee,Pref,60|Bob,Std,57", False),
            ("id,loss,x|AX58,Partial,100|BQ99,Partial,100|CC44,Total,200", False),
            ("barrier,x|120,1|130,2|,3", False),
            ("client,q,x|Bolt,30,110|Acme,20,95|,50,110", False),
            ("name,spouse,x|Anna,44,45|Tom,50,48|Lee,61,60|Max,,57", False),
            ("comment,x|new,90|old,110|,100", False),
        ]:
            with self.subTest(table):
                rows = rows_of(self.run_book("main x = x", table.replace("|", "\n")).stdout)
                self.assertEqual(len(rows), table.count("|"))
                self.assertEqual(rows[-1]["value"], rows[-1]["x"] if is_priced else "")

    def test_the_last_row_of_a_long_pipe_settles_the_first(self):
        table = "x;y\n" + "1,234;03/04/2027\n" * 20000 + "0.5;12/31/2027\n"
        command = [SPLC, "run", self.write("p.spl", PAIR), "--batch", "-"]
        done = subprocess.run(
            command, cwd=self.folder, input=table.encode("utf-16"), capture_output=True, check=True
        )
        first = rows_of(done.stdout.decode())[0]
        self.assertEqual((first["a"], first["b"]), ("1234", str(day(2027, 3, 4))))

    def test_lines_are_counted_through_quotes_and_blanks(self):
        table = 'Title\r\n\r\nnote,x\r\n"two\r\nlines",1\r\n,\r\n\r\n5" pipe,?\r\n'
        rows = self.priced("main x = x", table, status=1)
        self.assertEqual([row["note"] for row in rows], ["two\nlines", '5" pipe'])
        self.assertRegex(rows[1]["error"], "^line 8, column 2")

    def test_a_comma_in_a_number_cannot_shift_a_row(self):
        for table in ["x,y\n1,000,5\n1,2\n", "x,y,note\n1,000,5,\n1,2,\n", "x,y,\n1,000,5\n1,2\n"]:
            rows = self.priced(PAIR, table, status=1)
            self.assertRegex(rows[0]["error"], "line 2 has . cells")
            self.assertEqual(rows[1]["b"], "2")

    def test_a_comma_in_a_number_cannot_fill_an_empty_column(self):
        for table in ["x,y,note\n1,000,5\n", "x,y,note\n1,050.5,5,\n"]:
            error = self.priced(PAIR, table, status=1)[0]["error"]
            self.assertRegex(error, "line 2, column 2 .*end of the number before")

    def test_a_second_table_does_not_hide_the_first(self):
        done = self.run_book(PAIR, "x,y\n1,2\n\nx,y,note\n5,6,a\n")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("line 4 seems to start a second table", done.stderr)

    def test_an_empty_cell_in_the_only_column_keeps_its_place(self):
        rows = self.priced("main x = x", 'x\n1\n""\n\n3\n', status=1)
        self.assertEqual([row["value"] for row in rows], ["1", "", "3"])

    def test_a_number_that_is_no_bool_names_its_cell(self):
        rows = self.priced("main x = not x", "x\n1.0\n2\n", status=1)
        self.assertEqual(rows[0]["value"], "0")
        self.assertEqual(rows[1]["error"], "line 3, column 1 (x): `2` is not True or False")

    def test_broken_files(self):
        for table, cause in [
            ('x,y\n1,2\n"3,4\n5,6\n', "line 3: a quote is never closed"),
            ('x,y\n"1" a,2\n"3",4\n', "line 2: a cell goes on after"),
            ("x,y\n1," + "2" * (5 << 20), "line 2: this row is longer than 4 MiB"),
            ("x,y\n1,2\n".encode("utf-16")[:-1], "is not text in UTF-16"),
            ("\n\n", "is empty"),
        ]:
            files = [self.write("p.spl", PAIR), "--batch", self.write("book.csv", table)]
            self.refuse(1, cause, "run", *files)


if __name__ == "__main__":
    unittest.main()
