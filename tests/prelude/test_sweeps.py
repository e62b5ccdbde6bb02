#!/usr/bin/env python3
"""Formulas and dates over ordinary and extreme arguments, against QuantLib and mpmath.

Usage: test_sweeps.py [FOLDER]    references/sweeps.py writes the tables, or longer ones.
"""

import csv
import json
import math
import sys
import unittest
from datetime import date
from pathlib import Path

from splc import SplcTest, splc

HERE = Path(__file__).resolve().parent
TABLES = sorted(Path(sys.argv[1] if sys.argv[1:] else HERE / "sweeps").glob("*.csv"))
STEPS = -2, -1, 1, 2


def batch(entry, table, *options):
    done = splc("run", HERE / "sweeps.spl", entry, "--batch", table, "--decimal=point", *options)
    return list(csv.DictReader(done.stdout.splitlines()))


def is_right(row):
    return not row["error"] and abs(float(row["value"]) - float(row["expected"])) <= float(
        row["allowed"]
    )


class Sweeps(SplcTest):
    def test_each_row_is_within_its_allowance(self):
        self.assertTrue(TABLES)
        for table in TABLES:
            with self.subTest(table.stem):
                rows = batch(table.stem.replace("-", "_"), table)
                self.assertEqual(len(rows), len(table.read_text().splitlines()) - 1)
                wrong = [row for row in rows if not is_right(row)]
                self.assertFalse(wrong[:5], f"{len(wrong)} of {len(rows)} rows")

    def slope(self, entry, rows, name, share):
        """By differences of the fourth order, of values that the tables have vouched for."""
        moved = [row | {name: float(row[name]) * (1 + n * share)} for row in rows for n in STEPS]
        lines = [moved[0], *(map(str, row.values()) for row in moved)]
        self.write("moved.csv", "".join(",".join(line) + "\n" for line in lines))
        values = [float(row["value"] or "nan") for row in batch(entry, self.folder / "moved.csv")]
        for index, row in enumerate(rows):
            a, b, c, d = values[4 * index : 4 * index + 4]
            step = share * float(row[name]) if a < b < c < d or a > b > c > d else math.nan
            yield (a - d + 8 * (c - b)) / (12 * step)

    def test_greeks_are_exact(self):
        for table in TABLES:
            entry = table.stem.replace("-", "_")
            rows = list(csv.DictReader(table.read_text().splitlines()))
            names = [name for name in rows[0] if name not in ("side", "n", "expected", "allowed")]
            if entry in ("day_count", "roll", "schedule_sum"):
                continue
            found = batch(entry, table, "--greeks", ",".join(names))
            for name in names:
                with self.subTest(f"{entry} by {name}"):
                    wide, narrow = (self.slope(entry, rows, name, share) for share in (1e-3, 3e-4))
                    # Only differences that have settled can judge a derivative.
                    judged = [
                        (row, slope)
                        for row, slope, other in zip(found, narrow, wide, strict=True)
                        if abs(slope - other) < 1e-6 * abs(slope)
                        and abs(slope * float(row[name])) > 1e-6 * abs(float(row["value"]))
                    ]
                    self.assertGreater(len(judged), len(rows) / 5)
                    wrong = [
                        (row, slope)
                        for row, slope in judged
                        if row[f"value/{name}_method"] != "adjoint"
                        or abs(float(row[f"value/{name}"]) / slope - 1) > 1e-5
                    ]
                    self.assertFalse(wrong[:3], f"{len(wrong)} of {len(judged)} rows")

    def test_calendars_on_every_day_from_2000_to_2060(self):
        epoch = date(1970, 1, 1).toordinal()
        days = range(date(2000, 1, 1).toordinal() - epoch, date(2061, 1, 1).toordinal() - epoch)
        self.write("days.csv", "date\n" + "".join(f"{day}\n" for day in days))
        rows = batch("open", self.folder / "days.csv")
        weekend = {day for day in days if date.fromordinal(epoch + day).weekday() >= 5}
        listed = json.loads((HERE / "holidays.json").read_text())
        for index, holidays in enumerate([*listed, [], [date(2027, 3, 31).toordinal() - epoch]]):
            closed = {int(row["date"]) for row in rows if row[f"value[{index}]"] == "0"}
            self.assertEqual(closed, weekend | set(holidays), f"calendar {index}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
