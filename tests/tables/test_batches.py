"""--batch: how columns fill parameters, what is written, and what happens when things fail."""

import json
import os
import signal
import subprocess
import time
import unittest

from books import MONTE_CARLO, BookTest, rows_of
from splc import HANG_SECONDS, ROOT, SPLC

SUM = "main x y = x + y"


class Batches(BookTest):
    def start(self, program, table, *words, **pipes):
        files = [self.write("p.spl", program), "--batch", self.write("book.csv", table)]
        process = subprocess.Popen([SPLC, "run", *files, *words], cwd=self.folder, **pipes)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_the_example(self):
        files = [ROOT / "examples/book.spl", "--batch", ROOT / "examples/book.csv"]
        done = self.succeed("run", *files, "--map=type=Call:1,Put:-1", "today=2027-01-15")
        # Black and Scholes's formula, with Python's erfc.
        prices = [
            10.450583572185565,
            5.573526022256971,
            2.625076345928889,
            194.86200274861017,
            0.042994435244844253,
        ]
        for row, price in zip(rows_of(done.stdout), prices, strict=True):
            self.assertAlmostEqual(float(row["price"]), price, delta=1e-12 * float(row["Spot"]))

    def test_rows_give_the_digits_that_they_give_alone(self):
        table = "s,n,t\n100,2,1\n90,3,0.3\n80,2,0.55\n"
        self.assert_rows_as_alone(MONTE_CARLO, table, "--paths=300", "--dt=0.1")
        plain = "main x on = {y = if on then exp x else -x, up = x > 0}"
        self.assert_rows_as_alone(plain, "x,on\n0.1,True\n0,False\n-7,1\n")

    def test_names(self):
        row = self.priced("main t T k = 100 * t + 10 * T + k", "K,T\n3,2\n", "t=1")[0]
        self.assertEqual(row, {"K": "3", "T": "2", "value": "123", "error": ""})
        for status, cause, table, words in [
            (2, "`y` is given both", "x,Y\n1,2\n", ["y=1"]),
            (2, "missing argument: `y`.*\n.*`x`, `z`", "x,z\n1,2\n", []),
            (2, "no column of book.csv", "z\n1\n", ["1", "2"]),
            (1, "columns 1 and 3 could both fill `x`", "x,y,x\n1,2,3\n", []),
            (2, "`--map` is for `z`", "x,y,z\n1,2,a\n", ["--map", "z=a:1"]),
            (2, "no number for `b`", "x,y\n1,2\n", ["--map", "x=a:1,b"]),
            (2, "gives `a` twice", "x,y\n1,2\n", ["--map", "x=a:1,a:2"]),
            (2, "overwrite the input", "x,y\n1,2\n", ["-o", "book.csv"]),
        ]:
            files = [self.write("p.spl", SUM), "--batch", self.write("book.csv", table)]
            self.refuse(status, cause, "run", *files, *words)
        self.refuse(2, "`--batch` is for", "emit", *files)

    def test_names_ignore_spaces_and_underscores(self):
        program = "main adjClose optionType = adjClose * optionType"
        for names in ["Adj Close,Option Type", "adj_close,OPTION_TYPE", '"Adj\nClose",optionType']:
            rows = self.priced(program, names + "\n3,Put\n", "--map=optionType=Put:-1")
            self.assertEqual(rows[0]["value"], "-3")
        rows = self.priced(program, "adj_close,adjClose,optionType\n1,2,3\n")
        self.assertEqual(rows[0]["value"], "6")
        done = self.run_book(program, "adj_close,Adj Close,optionType\n1,2,3\n")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("columns 1 and 2 could both fill `adjClose`", done.stderr)

    def test_maps(self):
        maps = ["--map", "X=Call:1, Put:-1", "--map", "y=:0"]
        rows = self.priced(SUM, "x,y\nCALL,10\n put ,\nCap,1\n", *maps, status=1)
        self.assertEqual([row["value"] for row in rows], ["11", "-1", ""])
        self.assertIn("`Cap` is text that `--map` does not list", rows[2]["error"])

    def test_failing_rows_keep_their_places(self):
        cells = ["oops"] * 1200 + ["-1", "4"] * 6 + ["9"] * 9000
        done = self.run_book(
            "main x = fmap (\\_ -> sqrt x) normal", "x\n" + "\n".join(cells), "--paths=2"
        )
        rows = rows_of(done.stdout)
        self.assertEqual(list(rows[0]), ["x", "value", "value_stddev", "value_stderr", "error"])
        roots = {"4": "2", "9": "3"}
        self.assertEqual(
            [(r["x"], r["value"]) for r in rows], [(c, roots.get(c, "")) for c in cells]
        )
        self.assertRegex(rows[1200]["error"], r"line 1202: .*sqrt \(-1\) is NaN \(at p.spl:1:")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stderr.count("book.csv, line"), 10)
        self.assertIn("1206 of 10212 rows failed", done.stderr)

    def test_a_late_row_may_add_outputs(self):
        rows = self.priced("main n = {v = range n, n2 = 2 * n}", "n\n" + "1\n" * 1500 + "2\n")
        self.assertEqual(rows[0], {"n": "1", "v[0]": "0", "n2": "2", "v[1]": "", "error": ""})
        self.assertEqual(rows[-1], {"n": "2", "v[0]": "0", "n2": "4", "v[1]": "1", "error": ""})

    def test_no_rows(self):
        self.assertEqual(self.run_book(SUM, "x,y\n").stdout, "x,y,value,error\n")

    def test_formulas_stay_text(self):
        cells = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "-5", "-0.5%", "a=b"]
        rows = self.priced("main x = x", "x,=h\n" + "".join(f'-1,"{cell}"\n' for cell in cells))
        wanted = ["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "'=1", "-5", "-0.5%", "a=b"]
        self.assertEqual([row["'=h"] for row in rows], wanted)

    def test_an_old_result_gives_way(self):
        row = self.priced(SUM, "x,y,value\n1,2,99\n")[0]
        self.assertEqual((row["value_input"], row["value"]), ("99", "3"))

    def test_json_and_text(self):
        program, table = "main x = x > 1", 'id,x\n"=""a""",2\nb,\n'
        lines = self.run_book(program, table, "--format=json").stdout.splitlines()
        good, bad = map(json.loads, lines)
        self.assertEqual((good["line"], good["row"]), (2, {"id": '="a"', "x": "2"}))
        self.assertEqual((good["outputs"][0]["mean"], bad["outputs"]), (1, []))
        self.assertEqual(
            self.run_book(program, table, "--format=text").stdout.splitlines(),
            ["  id  x  value  error", '="a"  2   True', "   b            " + bad["error"]],
        )

    def test_japanese_names_line_up(self):
        done = self.run_book("main x = x", "銘柄,x\nトヨタ,1\nSony,2\n", "--format=text")
        wanted = ["  銘柄  x  value", "トヨタ  1      1", "  Sony  2      2"]
        self.assertEqual(done.stdout.splitlines(), wanted)

    def test_a_second_table_is_refused(self):
        for second in ["\nid,y,x\nc,5,6\n", "\nOld trades\nid,y,x\nc,5,6\n"]:
            done = self.run_book(SUM, "id,x,y\na,1,2\nb,3,5\n" + second)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn("line 5 seems to start a second table", done.stderr)

    def test_an_unusual_label_starts_no_second_table(self):
        rows = self.priced(SUM, "id,x,y\n1,1,2\n2,3,5\n\nhedge,5,6\n3,7,8\n")
        self.assertEqual([row["value"] for row in rows], ["3", "8", "11", "15"])

    def test_a_last_name_that_adds_up_may_be_a_total(self):
        start = "id;x;y;desk\nAnna;1,51;2;a\nBert;3;5;a\nCleo;4;1;a\n"
        self.assertEqual(len(self.priced(SUM, start + "Dirk;7;9;a\n")), 4)
        for last in ["Jumlah;8,51;8;all\n", "Jumlah;3;8;\n", "Jumlah;8,51;2,7;all\n"]:
            self.assertIn("or a total", self.priced(SUM, start + last, status=1)[-1]["error"])

    def test_a_signal_leaves_the_output_file_as_it_was(self):
        for number, status in [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)]:
            words = ["--paths=1e12", "-o", self.write("out.csv", "old")]
            process = self.start(
                "main x = fmap (max x) normal", "x\n1\n", *words, stderr=subprocess.PIPE
            )
            deadline = time.monotonic() + HANG_SECONDS
            while not any(self.folder.glob("out.csv.*")) and process.poll() is None:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)
            process.send_signal(number)
            self.assertEqual(process.wait(HANG_SECONDS), status)
            self.assertEqual([path.read_text() for path in self.folder.glob("out.csv*")], ["old"])

    def test_an_interruption_keeps_whole_rows(self):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        process = self.start(SUM, "x,y\n" + "1,2\n" * 100000, **pipes)
        first = process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate(timeout=HANG_SECONDS)
        rows = (first + rest).decode().splitlines()[1:]
        self.assertEqual((process.returncode, set(rows)), (130, {"1,2,3,"}))
        self.assertEqual(errors.decode(), f"interrupted after {len(rows)} of 100000 rows\n")

    def test_a_note_names_its_lines_and_counts_them_across_chunks(self):
        strikes = [0, 0, 9, "n/a", 0] + [9] * 1200
        table = "k\n" + "".join(f"{k}\n" for k in strikes)
        done = self.run_book(r"main k = fmap (\z -> max 0 (z - k)) normal", table, "--paths=64")
        self.assertEqual(done.stderr.count("zero on every path"), 1)
        self.assertIn("book.csv, line 4: the result was zero on every path", done.stderr)
        self.assertIn("likewise for 1200 more rows, on lines 7, 8, 9,", done.stderr)

    def test_only_warnings_with_the_same_words_are_counted_together(self):
        program = r"main a b = fmap (\z -> [a * z, b * z]) normal"
        table = "a,b\n1,1\n100,1\n1,100\n2e9,1\n"
        done = self.run_book(program, table, "--paths=1000", "--tolerance=1")
        self.assertRegex(done.stderr, r"warning: \S*book.csv, line 3: the cap")
        self.assertIn("likewise for 2 more rows, on lines 4, 5\n", done.stderr)
        program = program.replace("[a * z, b * z]", "{x1 = a * z, x2 = b * z}")
        done = self.run_book(program, table, "--paths=1000", "--tolerance=1")
        self.assertRegex(done.stderr, r"line 3: .*`x1`.*\n.*\n.*1 more row, on line 5\n")
        self.assertRegex(done.stderr, r"line 4: .*`x2`")

    def test_a_full_disk_is_an_error(self):
        done = self.run_book(SUM, "x,y\n" + "1,2\n" * 5000, "-o", "/dev/full")
        self.assertEqual(done.returncode, 1)
        self.assertIn("No space left", done.stderr)

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer holds on to freed memory")
    def test_memory_does_not_grow_with_the_rows(self):
        process = self.start(SUM, "x,y\n" + "1.5,2.5\n" * 400000, stdout=subprocess.PIPE)
        peaks = []
        for size in [500_000, 3_500_000]:
            self.assertEqual(len(process.stdout.read(size)), size)
            with open(f"/proc/{process.pid}/status") as status:
                peaks += [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
        self.assertLess(peaks[1] - peaks[0], 1000, "kilobytes")


if __name__ == "__main__":
    unittest.main()
