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

    def test_a_date_in_another_form_is_no_arithmetic(self):
        dates = ["12/31/27", "31/12/27", "1/5/27", "03/04/05", "1/1/00", "2/30/27", "99/12/31"]
        dates += ["31-12-27", "5-1-27", "27-12-31", "31-12-2027", "2027-1-5", "2027-12-5"]
        dates += ["2027/12/31", "2027/1/5", "1/5/2027", "12/31/9999", "12/31/1899"]
        dates += ["31.12.2027", "31.12.27", "1.5.27", "2027.12.31"]
        dates += ["31-Dec-27", "1-JAN-2027", "2027-12\u221231"]
        for dash in "\u00ad\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\ufe58\ufe63\uff0d":
            dates += [f"2027{dash}12{dash}31", f"31{dash}12{dash}27"]
        dates += [f"12{slash}31{slash}27" for slash in "\u2044\u2215\uff0f"]
        for date in dates:
            self.refuse(1, f"(?s)`{date}` looks like a date.*as 2027-12-31", "eval", date)

    def test_such_a_date_is_refused_wherever_it_stands(self):
        complaint = "looks like a date"
        for text in "(12/31/27)", "[1,12/31/27]", "pi-31-12-27", "31-12-27-1", "1/12/31/2027":
            self.refuse(1, complaint, "check", self.write("p.spl", f"main = {text}"))
            self.refuse(2, complaint, "eval", r"\x -> x", f"x={text}")
            self.assertIn(complaint, splc("repl", typed=f"x = {text}\n", cwd=self.folder).stderr)

    def test_the_hint_for_such_a_date_spells_out_the_arithmetic(self):
        self.refuse(1, "spaces: `1 / 12 / 24`", "eval", "1/12/24")
        self.refuse(1, "spaces: `31 - 1 - 27`", "eval", "31\u221201\u221227")
        self.refuse(1, "hyphens\n", "eval", "31.12.27")

    def test_arithmetic_that_is_no_date_is_computed(self):
        texts = ["1/2/3", "1/365/24", "1/12/252", "1/52/12", "1/60/60", "80/2/10", "13/13/13"]
        texts += ["1/2/1000", "1/2/20270", "1/2/10.5", "1/2/10e1", "1/2/10_0", "1.5/2/10"]
        texts += ["100/2/5/10", "1/12/30/24", "100-10-10", "100-10-10-10"]
        texts += ["12/31-27", "2027-12", "0-1-27"]
        texts += ["12 / 31 / 27", "12/31 / 27", "(12/31)/27", "2027 - 12 - 31"]
        self.assertEqual(self.means("eval", f"[{', '.join(texts)}]"), list(map(eval, texts)))
        self.assertEqual(self.means("eval", "1/2/10%"), [5])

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
