"""The example book, saved again as other programs and countries would, gives the same prices."""

import csv
import datetime
import io
import itertools
import unittest
from decimal import Decimal

from books import BookTest, rows_of
from splc import ROOT

PROGRAM = (ROOT / "examples/book.spl").read_text()
CLEAN = (ROOT / "examples/book.csv").read_text()
WORDS = ["--map=type=Call:1,Put:-1", "today=2027-01-15"]

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "UTF-16BE", "utf-32", "cp1252"]
LINE_ENDS = ["\n", "\r\n", "\r", "\r\r\n"]
SEPARATORS = ",;\t|"
QUOTINGS = [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]
FRAMES = ["{}", "Société, année 2027\n\n{}\n\n", "{}\x1a"]
DATES = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y", "%A, %B %d, %Y", "%dth %B %Y"]
NUMBERS = [
    lambda x: f"{x:f}".replace(".", ","),
    lambda x: f"{x:,.4f}",
    lambda x: f"{x:,.4f}".translate(str.maketrans(",.", ".,")),
    lambda x: f"{x:,.4f}".translate(str.maketrans(",.", "\u00a0,")),
    lambda x: f"{x:.6E}",
    lambda x: f" ({-x:,.4f})" if x < 0 else f" {x:,.4f} ",
    lambda x: f"{-x:f}-" if x < 0 else f"{x:f}",
]
CHOICES = [ENCODINGS, LINE_ENDS, SEPARATORS, QUOTINGS, FRAMES, DATES, NUMBERS]


def ways_of_saving():
    """Any two choices meet: these are the lines of a plane over the integers modulo 7."""
    for start, slope in itertools.product(range(7), repeat=2):
        yield [each[(start + i * slope) % 7 % len(each)] for i, each in enumerate(CHOICES)]


def saved(encoding, line_end, separator, quoting, frame, date, number):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    header, *rows = csv.reader(CLEAN.splitlines())
    writer.writerow(header)
    for trade, kind, *amounts, expiry in rows:
        cells = [number(Decimal(amount.replace("%", "e-2"))) for amount in amounts]
        writer.writerow([trade, kind, *cells, datetime.date.fromisoformat(expiry).strftime(date)])
    return frame.format(text.getvalue()).replace("\n", line_end).encode(encoding)


class Resaved(BookTest):
    def results(self, table, *words):
        done = self.run_book(PROGRAM, table, *WORDS, *words)
        self.assertEqual(done.returncode, 0, (table, done.stderr))
        return [(row["Trade"], row["price"], row["position"]) for row in rows_of(done.stdout)]

    def test_every_way_gives_the_clean_prices(self):
        clean = self.results(CLEAN)
        for way in ways_of_saving():
            words = [f"--encoding={way[0]}"] if way[0] in ["UTF-16BE", "cp1252"] else []
            self.assertEqual(self.results(saved(*way), *words), clean, saved(*way))


if __name__ == "__main__":
    unittest.main()
