#!/usr/bin/env python3
"""Books whose rows name their entries, and whose cells hold schedules."""

import csv
import json
import unittest

from splc import SplcTest, splc

PROGRAM = """
european s k t r = fmap (\\stock -> exp (-r * t) * max 0 (stock t - k)) (underlying s r 20%)
asianCall s k dates r =
  fmap (\\stock -> max 0 (mean (map stock dates) - k)) (underlying s r 20%)
bond coupon dates r = {price = sum (coupon * exp (-r * dates)), count = length dates}
cash r = 1 + r
total :: [Real] -> Real
total dates = sum dates
"""
BOOK = """Id,Product,S,K,T,Coupon,Dates
1,european,100,95,1,,
2,Asian Call,100,100,,,"[0.5, 1]"
3,bond,,,,5,"[6M, 1Y, 18M]"
4,EUROPEAN,90,95,2,n/a,
5,asian_call,100,100,,,"[0.1,0.2,0.3,0.4,0.5,0.6]"
6,cash,,,,,
"""
ALONE = [
    ("european", "s=100", "k=95", "t=1"),
    ("asianCall", "s=100", "k=100", "dates=[0.5,1]"),
    ("bond", "coupon=5", "dates=[0.5,1,1.5]"),
    ("european", "s=90", "k=95", "t=2"),
    ("asianCall", "s=100", "k=100", "dates=[0.1,0.2,0.3,0.4,0.5,0.6]"),
    ("cash",),
]


class Mixed(SplcTest):
    def setUp(self):
        super().setUp()
        self.write("p.spl", PROGRAM)
        self.write("b.csv", BOOK)

    def price(self, *words):
        words = "run", "p.spl", "--batch=b.csv", "--entry-column=product", "--paths=2000", *words
        return splc(*words, cwd=self.folder)

    def test_each_row_has_the_digits_of_its_own_run(self):
        done = self.price("r=3%", "--format=json")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        for line, words in zip(done.stdout.splitlines(), ALONE, strict=True):
            row = json.loads(line)
            alone = self.report("run", "p.spl", *words, "r=3%", "--paths=2000")
            self.assertEqual((row["entry"], row["outputs"]), (words[0], alone["outputs"]))

    def test_csv_has_the_columns_of_every_entry_and_each_takes_its_own_greeks(self):
        rows = list(csv.DictReader(self.price("r=0", "--greeks=s,coupon").stdout.splitlines()))
        self.assertEqual([row["Id"] for row in rows], list("123456"))
        self.assertEqual([bool(row["value/s"]) for row in rows], [1, 1, 0, 1, 1, 0])
        self.assertEqual([row["price/coupon"] for row in rows], ["", "", "3", "", "", ""])
        self.assertEqual(rows[2]["Dates"], "[6M, 1Y, 18M]")

    def test_a_row_that_names_no_entry_fails_alone(self):
        self.write("b.csv", BOOK + "7,swap,1,1,1,,\n8,,1,1,1,,\n9,european,1,,1,,\n10,cash,,,,,\n")
        done = self.price("r=0")
        errors = [row["error"] for row in csv.DictReader(done.stdout.splitlines())]
        self.assertEqual((done.returncode, errors[:6], errors[9:]), (1, [""] * 6, [""]))
        self.assertIn("`swap` does not name one entry", errors[6])
        self.assertIn("(Product): the cell is empty", errors[7])
        self.assertIn("(K): the cell is empty", errors[8])
        self.assertEqual(len(self.price("r=0", "--format=json").stdout.splitlines()), 10)

    def test_slips_on_the_command_line(self):
        for words, message in [
            ((), "missing argument: `r` of `european`"),
            (("r=0", "rate=1"), "no entry has a parameter `rate`"),
            (("r=0", "--greeks=spot"), "no entry has a parameter `spot`"),
            (("european", "r=0"), "`european` has no place"),
            (("r=0", "--entry-column=kind"), "has no column `kind`"),
        ]:
            done = self.price(*words)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(message, done.stderr)
        self.refuse(2, "with `--batch`", "run", "p.spl", "--entry-column=product")

    def totals(self, cells, separator=","):
        self.write(
            "c.csv", f"id{separator}dates\n" + "".join(f'a{separator}"{c}"\n' for c in cells)
        )
        done = splc("run", "p.spl", "total", "--batch=c.csv", cwd=self.folder)
        return [row["value"] or row["error"] for row in csv.DictReader(done.stdout.splitlines())]

    def test_cells_hold_numbers_dates_and_tenors(self):
        cells = {
            "[0.5, 1]": "1.5",
            "[]": "0",
            "[ 5% ]": "0.05",
            "[1,2,3]": "6",
            "[1.125, 2.250]": "3.375",
            "[1970-01-02, 1970-01-11]": "11",
            "['1970-01-02', '1970-01-11']": "11",
            "[13/01/1970; 02/01/1970]": "13",
            "[3M, 1Y]": "1.25",
        }
        self.assertEqual(self.totals(cells), list(cells.values()))
        self.assertEqual(self.totals(["[0,5; 1]", "[1, 2]"], ";"), ["1.5", "3"])

    def test_a_doubtful_cell_is_never_guessed(self):
        cells = {
            "[0,5, 1,5]": "ambiguous",
            "[1,000,2,000]": "ambiguous",
            "[100 200]": "ambiguous",
            "[03/04/2027]": "ambiguous",
            "[1, x]": "`x` is text",
            "[1, , 2]": "lacks an element",
            "[1, 2,]": "lacks an element",
            "[1, 2": "is not a vector",
            "7": "is not a vector",
        }
        for found, wanted in zip(self.totals([*cells, "[1]"]), [*cells.values(), "1"], strict=True):
            self.assertIn(wanted, found)
        self.assertIn("ambiguous", self.totals(["[0,5]", "[1]"], ";")[0])


if __name__ == "__main__":
    unittest.main()
