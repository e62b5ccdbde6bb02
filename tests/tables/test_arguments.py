"""Vectors and matrices from @FILE, and arguments that a shell or a habit has spoilt."""

import unittest

from splc import SplcTest

PROGRAM = """
vector :: [Real] -> [Real]
vector x = x
matrix :: [[Real]] -> [[Real]]
matrix x = x
number x = x + 1
"""


class Arguments(SplcTest):
    def words(self, entry, table, column=""):
        return [
            "run",
            self.write("p.spl", PROGRAM),
            entry,
            f"@{self.write('t.csv', table)}{column}",
        ]

    def test_vectors(self):
        for table in [
            "100\n0.5\n",
            "100,0.5",
            "100;0,5",
            "100,\t0.5",
            "1Y,2Y\n100,50%\n",
            "spots,100,0.5\n",
            "rate\n\n100\n0,5\n\n",
            "Curve,EUR\nSource\ntenor,rate\nA,100\nB,0.5\n",
            "Curve\n\nrate\n100\n0.5\n",
            "Curve;\n;\ntenor;rate\n1Y;100\n2Y;0,5\n",
            ",,\n,A,100\n,B,0.5\n",
        ]:
            with self.subTest(table):
                done = self.succeed(*self.words("vector", table), "--format=csv")
                self.assertEqual(done.stdout.splitlines()[1], "100,0.5")
                self.assertRegex(done.stderr, r"\A(note: t.csv: left out .*\n)?\Z")

    def test_matrices(self):
        names = [f"value[{i}][{j}]" for i in range(2) for j in range(3)]
        for table in [
            "1,2,3\n4,5,6.5\n",
            ",a,b,c\nA,1,2,3\nB,4,5,6.5\n",
            "a,b,c\nA,1,2,3\nB,4,5,6.5\n",
            "As of;2027-03-31\n\nname;a;b;c\nA;1;2;3\nB;4;5;6,5\n",
        ]:
            outputs = self.report(*self.words("matrix", table))["outputs"]
            found = {output["name"]: output["mean"] for output in outputs}
            self.assertEqual(found, dict(zip(names, [1, 2, 3, 4, 5, 6.5], strict=True)))

    def test_one_row_is_a_matrix_if_the_type_says_so(self):
        outputs = self.report(*self.words("matrix", "1,2\n"))["outputs"]
        self.assertEqual([output["name"] for output in outputs], ["value[0][0]", "value[0][1]"])

    def test_columns(self):
        table = "Spots\nside;Spot;spot;a:b\nBuy;1;2;3\nSell;4,5;5;6\n"
        for column, wanted in [(":Spot", [1, 4.5]), (":spot", [2, 5]), (":A:B", [3, 6])]:
            self.assertEqual(self.means(*self.words("vector", table, column)), wanted)
        titled = self.words("vector", "Spot\n2027-03-31\n\nside,spot\nBuy,7\n", ":spot")
        self.assertEqual(self.means(*titled), [7])
        mapped = self.words("vector", table, ":side") + ["--map", "side=buy:1,sell:-1/2"]
        self.assertEqual(self.means(*mapped), [1, -0.5])
        self.refuse(1, "more than one column `SPOT`", *self.words("vector", table, ":SPOT"))
        self.refuse(2, "no column `k`\n.*`side`, `Spot`", *self.words("vector", table, ":k"))

    def test_nothing_is_dropped_or_guessed(self):
        for entry, table, cause in [
            ("vector", "x\n#N/A\n2\n", r"t.csv, line 2, column 1 \(x\): `#N/A` is text"),
            ("vector", "x\n1O0\n2\n", "line 2, column 1"),
            ("vector", "x\nabout 1\n2\n", "line 2, column 1"),
            ("vector", "1\nabc\n2\n", "line 2, column 1: `abc`"),
            ("vector", "0,05\n", "`05` is ambiguous"),
            ("vector", "x\n100,95\n", "one number or several"),
            ("vector", "x\n1,250\n2,500\n", "`1,250` is ambiguous"),
            ("vector", "1,2\n3,4\n", "`x` is a vector, but t.csv has 2 rows of 2"),
            ("vector", "name,x\nA,\nB,1\nC,2\n", "line 2, column 2 .x.: the cell is empty"),
            ("matrix", ",a,b\nA,,\nB,1,2\n", "line 2, column 2 .a.: the cell is empty"),
            ("vector", 'x\n1\n""\n2\n', "line 3, column 1 .x.: the cell is empty"),
            ("vector", "x\n'1\n2\n", "line 2, column 1"),
            ("vector", "100 200 300\n", "one number or several"),
            ("matrix", "100 200\n300 400\n", "one number or several"),
            ("vector", "x\n", "holds no numbers"),
            ("matrix", "1,2\n3\n", "line 2, column 2: the cell is empty"),
            ("matrix", "1O,2\n3,4\n", "line 1, column 1: `1O` is text"),
            ("matrix", "x,y\n,2\n3,4\n", "line 2, column 1 .x.: the cell is empty"),
            ("matrix", "a,b\n1,5,2\n3,5,4\n", "line 2 has 3 cells"),
        ]:
            with self.subTest(table):
                self.refuse(1, cause, *self.words(entry, table))

    def test_what_only_looks_like_a_total_or_a_list(self):
        for table, wanted in [
            ("A,1\nB,2\nC,3\n", [1, 2, 3]),
            ("1\n2\n3\n", [1, 2, 3]),
            ("BP,1\nShell,2\nTotalEnergies,4\n", [1, 2, 4]),
            ("1 250\n2 500\n", [1250, 2500]),
        ]:
            self.assertEqual(self.means(*self.words("vector", table)), wanted)

    def test_a_row_that_could_be_meant_otherwise_gets_a_note(self):
        for entry, table, note in [
            ("vector", "x\nabc\n2\n", "`abc` is taken as the header"),
            ("vector", "1O0\n2\n", "`1O0` is taken as the header"),
            ("vector", "A,1O0\nB,2\n", "`A` is taken as the header"),
            ("vector", "x\n1\n\n2\n", "line 3 is blank"),
            ("vector", "Name,Spot\nA,100\nB,50\n\nRate,0.05\n", "line 4 is blank"),
            ("matrix", "Basispreis;Jun 27;Dez 27\n80;2;3\n90;2;1\n", "1 (`Basispreis`) is read as"),
            ("matrix", "T,Forward,90%,100%\n1M,48,2,1\n2M,49,2,1\n", "2 (`Forward`) is read as"),
            ("matrix", "Id,a,b\n1,1,0.5\n2,0.5,1\n", "column 1 (`Id`) is read as data"),
            ("vector", "0\n98.5\n99\n", "`0`, is read as data, but may be a header"),
            ("matrix", "0,1\n98.5,99\n", "`0`, is read as data, but may be a header"),
            (
                "matrix",
                "Vols,EUR,mid\nSmile,90,100\n1Y,0.2,0.3\n",
                "line 2, which starts with `Smile`",
            ),
            ("matrix", "Vol,80,100\n1M,85,95\n", "`Vol`, is read as data, but may be"),
            ("matrix", "Spot,1M,3M\n90,1,2\n99,3,4\n", "column 1 (`Spot`) is read as data"),
            ("matrix", "Smile,90,100\nJune,0.2,0.3\n", "`Smile`, is read as data, but may be"),
            ("matrix", "Strike,Jun,Dec\n90,1,2\n99,3,4\n", "column 1 (`Strike`) is read as data"),
            ("matrix", "2027-06-15,1\n2027-12-15,2\n", "dates in column 1 are read as data"),
        ]:
            self.assertIn(note, self.succeed(*self.words(entry, table)).stderr)

    def test_files(self):
        words = self.words("vector", "1\n2\n")
        self.refuse(2, "overwrite the input", *words, "-o", "t.csv")
        self.refuse(2, "cannot read no.csv", *words[:3], "@no.csv:x")
        self.refuse(2, "cannot read .: Is a directory", *words[:3], "@.")
        self.refuse(2, "`--map` is for `y`", *words, "--map", "y=a:1")

    def test_slips(self):
        run = ["run", self.write("p.spl", PROGRAM)]
        for words in [["x", "=", "1"], ["x=", "1"], ["x", "=1"]]:
            self.refuse(2, "no spaces around.*\nhint: write `x=1`", *run, *words)
        self.refuse(2, "split the expression.*\nhint: put it in quotes", "eval", "1", "+", "2")
        self.refuse(2, "`x=0,05`.*\nhint: write a decimal point", *run, "number", "x=0,05")
        self.refuse(2, "1_000", *run, "number", "1,000")


if __name__ == "__main__":
    unittest.main()
