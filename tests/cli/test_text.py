"""Source files as editors save them."""

import unittest

from splc import ROOT, SplcTest, splc

PROGRAM = "-- Six.\nmain = do\n        a <- return 2\n        let b = 3\n        return (a * b)\n"


class Text(SplcTest):
    def test_the_way_a_file_is_saved_changes_nothing(self):
        for name, text in {
            "byte-order mark": "\ufeff" + PROGRAM,
            "CRLF": PROGRAM.replace("\n", "\r\n"),
            "CR": PROGRAM.replace("\n", "\r"),
            "a tab": PROGRAM.replace(" " * 8, "\t", 1),
            "spaces and a tab": PROGRAM.replace(" " * 8, "   \t", 1),
            "trailing spaces": PROGRAM.replace("\n", " \t \n"),
            "no last newline": PROGRAM.rstrip(),
            "a last comment": PROGRAM + "-- end",
            "no-break spaces": PROGRAM.replace(" ", "\u00a0", 7),
            "narrow no-break spaces": PROGRAM.replace(" ", "\u202f"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.means("run", self.write("p.spl", text), "--paths=1"), [6])

    def test_the_examples_compile_alike_when_saved_again(self):
        pasted = {
            " <- ": " ← ",
            " -> ": " → ",
            " - ": " − ",
            " * ": "\u00a0* ",
            "\n" + " " * 8: "\n\t",
        }
        for path in sorted((ROOT / "examples").glob("*.spl")):
            text = path.read_text()
            clean = splc("emit", self.write("p.spl", text), "--ir", cwd=self.folder)
            for plain, other in pasted.items():
                text = text.replace(plain, other)
            for end in " \r\n", "\r":
                self.write("p.spl", "\ufeff" + text.rstrip().replace("\n", end))
                done = splc("emit", "p.spl", "--ir", cwd=self.folder)
                self.assertEqual((done.returncode, done.stdout), (clean.returncode, clean.stdout))

    def test_a_comment_cannot_hide_what_looks_like_the_next_line(self):
        for end in "\u0085\u2028\u2029":
            program = self.write("p.spl", f"main = 1 -- one{end}  + 2\n")
            self.refuse(1, "^p.spl:1:16: .*line separator", "run", program)

    def test_an_argument_that_is_a_short_date_is_no_arithmetic(self):
        for date in "12/31/27", "31-12-27":
            self.refuse(2, "looks like a date", "eval", r"\x -> x", f"x={date}")
        self.assertEqual(self.means("eval", r"\x y -> (x, y)", "(8/2/10)", "80/2/10"), [0.4, 4])

    def test_lines_are_counted_whatever_ends_them(self):
        for end in "\n", "\r\n", "\r":
            text = end.join(["\ufeffa = 1", "", "σ = oops", ""])
            self.refuse(1, "^p.spl:3:5: ", "check", self.write("p.spl", text))

    def test_other_encodings_are_refused(self):
        for encoding in "utf-16", "utf-16-le", "cp1252":
            self.refuse(1, "UTF-8", "check", self.write("p.spl", "é = 1".encode(encoding)))

    def test_an_invisible_character_is_named(self):
        self.refuse(1, r"U\+200B", "check", self.write("p.spl", "main = 1\u200b"))

    def test_a_file_cut_short_anywhere_never_crashes(self):
        text = "f :: (a, [b]) -> a\nf (σ, _) = σ\nmain = do {-\n-} let r = {x = f (5%, [])}\n"
        data = (text + "       if r.x > 0 then fmap (\\z -> -z) normal else uniform").encode()
        for length in range(len(data)):
            with self.subTest(length):
                done = splc("check", self.folder / self.write("p.spl", data[:length]))
                self.assertIn(done.returncode, (0, 1), done.stderr)


if __name__ == "__main__":
    unittest.main()
