"""Batches on an OpenCL device."""

import json
import unittest

from books import MONTE_CARLO, BookTest
from splc import exit_without_device, splc


class Device(BookTest):
    def test_rows_give_the_digits_that_they_give_alone(self):
        table = "s,n,t\n100,2,1\n90,2,0.3\n80,2,0.55\n"
        for paths in [37, 70001]:
            self.assert_rows_as_alone(MONTE_CARLO, table, f"--paths={paths}", "--dt=0.1")

    def test_small_rows_share_their_launches(self):
        table = "s,n,t\n" + "".join(f"{100 + i},2,{0.5 + i / 4000}\n" for i in range(3000))
        done = self.run_book(MONTE_CARLO, table, "--paths=16", "--dt=0.1", "--format=json")
        rows = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(rows), 3000, done.stderr)
        # Rows that ran together report the same times.
        self.assertLessEqual(len({tuple(row["seconds"].values()) for row in rows}), 3)

    def test_a_long_book_of_a_costly_formula_reaches_the_device(self):
        program = r"main x = foldl (\y _ -> exp (-y) + x / (1 + y)) x (range 10_000)"
        table = "x\n" + "".join(f"{i}e-5\n" for i in range(34_000))

        files = self.write("p.spl", program), "--batch", self.write("book.csv", table)

        def price(**env):
            done = splc("run", *files, "--format=json", cwd=self.folder, env=env)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            return [json.loads(line) for line in done.stdout.splitlines()]

        rows, wanted = price(), price(SPL_DEVICE="no such card")
        self.assertEqual(wanted[2_000]["device"], "reference")
        self.assertEqual(len(rows), 34_000)
        self.assertNotEqual(rows[2_000]["device"], "reference")
        for row, other in zip(rows, wanted, strict=True):
            self.assertEqual(row["outputs"], other["outputs"])


if __name__ == "__main__":
    exit_without_device()
    unittest.main()
