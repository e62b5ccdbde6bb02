"""Each check on the documentation accepts a true page and rejects a false one."""

import sys
import unittest
from pathlib import Path

from snippets import SnippetError, find_faults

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

    def test_an_unclosed_block_fails(self):
        with self.assertRaises(SnippetError):
            find_faults("```text\n", SPLC)


if __name__ == "__main__":
    unittest.main()
