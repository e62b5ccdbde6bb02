"""Runs batches, and reads what they write with Python's own CSV reader."""

import csv
import io

from splc import SplcTest, splc

MONTE_CARLO = """
main s n t = do
  stock <- underlying s 5% 20%
  return {mean = sum (map (\\i -> stock (t * (i + 1) / n)) (range n)) / n, top = runningMax stock t}
"""


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


class BookTest(SplcTest):
    def run_book(self, program, table, *words):
        files = [self.write("p.spl", program), "--batch", self.write("book.csv", table)]
        return splc("run", *files, *words, cwd=self.folder)

    def priced(self, program, table, *words, status=0):
        done = self.run_book(program, table, *words)
        self.assertEqual(done.returncode, status, done.stderr)
        return rows_of(done.stdout)

    def assert_rows_as_alone(self, program, table, *words):
        for row, given in zip(self.priced(program, table, *words), rows_of(table), strict=True):
            arguments = [f"{name}={value}" for name, value in given.items()]
            alone = self.succeed("run", "p.spl", *arguments, *words, "--format=csv").stdout
            self.assertEqual(row, given | rows_of(alone)[0] | {"error": ""})
