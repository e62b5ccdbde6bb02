"""Each check on the documentation accepts a true page and rejects a false one."""

import sys
import unittest
from pathlib import Path

from snippets import SnippetError, find_faults, matches

SPLC = Path(sys.argv.pop(1)).resolve()


def fenced(kind, *lines):
    return "\n".join([f"```{kind}", *lines, "```\n"])


class Snippets(unittest.TestCase):
    def test_true_pages_pass(self):
        pages = [
            fenced("haskell", "-- two.spl", "main = 2")
            + fenced("console", "$ splc run two.spl", "2"),
            fenced("console", "$ splc eval pi", "3.14159...", "$ seq 3", "1", "...", "3", "..."),
            fenced("console", "$ splc eval nothing", "...error: ...", "$ echo $?", "1"),
            fenced("console", "$ tr a b <<'END'", "a", "END", "b"),
            fenced("console", "$ cd examples", "$ splc check \\", "    asian.spl"),
            fenced("sh", "./dev test") + fenced("text", "a -> b"),
        ]
        for page in pages:
            with self.subTest(page):
                self.assertEqual(find_faults(page, SPLC), [])

    def test_false_pages_fail(self):
        pages = [
            fenced("haskell", "main = nothing"),
            fenced("console", "$ splc eval 2", "3"),
            fenced("console", "$ splc eval 2"),
            fenced("console", "$ splc eval pi", "3.15..."),
            fenced("console", "$ echo note >&2"),
            fenced("console", "$ splc eval nothing", "..."),
            fenced("console", "$ splc eval nothing | cat", "..."),
            fenced("console", "$ exit", "$ false"),
            fenced("console", "splc eval 2"),
            fenced("sh", "build/splc eval 2"),
            fenced("sh", "echo 'unclosed"),
            fenced("c", "int absent;"),
            fenced("python", "import absent"),
            fenced("json", "{}"),
            fenced("", "untagged"),
        ]
        for page in pages:
            with self.subTest(page):
                self.assertEqual(len(find_faults(page, SPLC)), 1)

    def test_a_long_number_may_differ_in_its_last_digits(self):
        for shown, printed in [
            ("3.141592653589793", "3.14159265361"),
            ("0.30000000000000004", "0.3"),
            ("a,-1.234567890123e-07,2", "a,-1.2345678901e-07,2"),
            ("...\n1.00000000001\n...", "7.5\n1.00000000002\n8.5"),
        ]:
            with self.subTest(shown):
                self.assertTrue(matches(shown, printed))

    def test_a_wrong_digit_fails(self):
        for shown, printed in [
            ("3.141592663589793", "3.141592653589793"),
            ("-3.141592653589793", "3.141592653589793"),
            ("1.234567890123e-17", "1.234567890123e-18"),
            ("1.00000000001 2.00000000001", "2.00000000001 1.00000000001"),
            ("9.99999999", "9.999999991"),
            ("0.000000000025", "0.0000000000250000000001"),
            ("0.50", "0.5"),
            ("123456789012", "123456789013"),
        ]:
            with self.subTest(shown):
                self.assertFalse(matches(shown, printed))

    def test_an_unclosed_block_fails(self):
        with self.assertRaises(SnippetError):
            find_faults("```text\n", SPLC)


if __name__ == "__main__":
    unittest.main()
