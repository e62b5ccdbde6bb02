"""How `import contracts` loads, reads at the prompt, and keeps to its own dates."""

import re
import unittest

from splc import ROOT, SplcTest, splc

STOCK = "do { s <- underlying 100 5% 20%; return (price (constantRate 5%) [s] (CONTRACT)) }"


def prompt(*lines):
    return splc("repl", typed="\n".join(lines) + "\n")


def names():
    return re.findall(r"(?m)^(\S+) :: ", prompt("import contracts", ":browse").stdout)


class Loading(SplcTest):
    def test_names_appear_only_with_the_import(self):
        self.assertIn("`anytime` is not defined", prompt("anytime").stderr)
        self.assertEqual(prompt("when True 1 2").stdout, "1\n")
        self.assertLessEqual({"zero", "when", "anytime", "until", "price"}, set(names()))

    def test_private_names_stay_hidden(self):
        for name in ("_worth", "_within"):
            self.assertIn(f"`{name}` is not defined", prompt("import contracts", name).stderr)

    def test_a_misspelt_library_gets_a_hint(self):
        self.assertIn("did you mean `contracts`?", prompt("import contract").stderr)

    def test_files_share_one_copy_and_may_shadow_its_names(self):
        self.write("book.spl", "import contracts\nfee = pay 3\n")
        main = (
            'import contracts\nimport contracts\nimport "book.spl"\n'
            "one = pay 10\nmain = price (constantRate 0) [] (and one fee)\n"
        )
        self.assertEqual(self.means("run", self.write("main.spl", main)), [13])


class Manual(unittest.TestCase):
    def test_every_name_has_a_comment_and_is_on_the_page(self):
        page = (ROOT / "docs" / "contracts.md").read_text()
        found = names()
        answers = prompt("import contracts", *(f":doc {name}" for name in found)).stdout
        entries = re.findall(r"(?ms)(.*?)^From the library contracts, under .*?\n", answers)
        for name, entry in zip(found, entries, strict=True):
            with self.subTest(name):
                self.assertRegex(entry, r"(?m)^  [A-Z`]")
                self.assertRegex(page, rf"(?m)^\|[^|]*`{name}[ `]")

    def test_a_barrier_without_dates_is_told_how_to_get_them(self):
        answer = prompt("import contracts", STOCK.replace("CONTRACT", "until (s > 120) one"))
        self.assertRegex(answer.stderr, r"hint: .*provided \(stock >= 120\)")


class Steps(SplcTest):
    def test_the_step_changes_no_digit(self):
        put = "anytime (between 3 0 0.7) (pay (100 - s))"
        contract = f"until (provided (s > 120) (on [0.1, 0.45])) ({put})"
        file = self.write(
            "put.spl", "import contracts\nmain = " + STOCK.replace("CONTRACT", contract)
        )
        steps = ("inf", "1/4", "1/365")
        means = {self.means("run", file, "--dt", dt, "--paths", 2000)[0] for dt in steps}
        self.assertEqual(len(means), 1)
        self.assertGreater(means.pop(), 3)


if __name__ == "__main__":
    unittest.main()
