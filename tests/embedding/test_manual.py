#!/usr/bin/env python3
"""The manual page and the shells' completions keep up with `splc --help`."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from hosting import output_of
from splc import SPLC, SplcTest, splc

PACKAGING = Path(SPLC).parent / "packaging/splc"
HELP = splc("--help").stdout
COMMANDS = set(re.findall(r"^  splc ([a-z]+)", HELP, re.MULTILINE))
OPTIONS = set(re.findall(r"(?<![\w-])(--[a-z][a-z-]*|-[a-z]\b)", HELP)) - {"--flag"}

COMPLETE = """
source "$0"
COMP_WORDS=(splc "$@") COMP_CWORD=$#
$(complete -p splc | cut -d ' ' -f 3)
printf '%s\n' "${COMPREPLY[@]}"
"""


class Manual(SplcTest):
    def assert_covers_help(self, commands, options):
        self.assertLessEqual({"run", "devices"}, COMMANDS)
        self.assertLessEqual({"--paths", "--ir", "-o"}, OPTIONS)
        self.assertEqual(COMMANDS - set(commands), set())
        self.assertEqual(OPTIONS - set(options), set())

    def test_the_page_has_an_item_for_each(self):
        page = (PACKAGING / "splc.1").read_text().replace("\\-", "-")
        self.assert_covers_help(
            re.findall(r"^\.TP\n\\fBsplc (\w+)", page, re.MULTILINE),
            re.findall(r"^\.TP\n\.BI (-\S+)", page, re.MULTILINE),
        )

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_page_formats_and_its_example_runs(self):
        command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", "splc.1"]
        done = subprocess.run(command, cwd=PACKAGING, capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        expression = re.search(r"splc eval '(.*)'", done.stdout)[1]
        (output,) = self.report("eval", expression, "--paths=1e4")["outputs"]
        # Black and Scholes's formula gives 100 (2 N(0.1) - 1).
        self.assertAlmostEqual(output["mean"], 7.965567, delta=4.5 * output["stderr"])

    def completions(self, *words):
        script = PACKAGING / "splc"
        return sorted(output_of("bash", "-c", COMPLETE, script, *words, cwd=self.folder).split())

    def test_bash_offers_each(self):
        self.assert_covers_help(self.completions(""), self.completions("run", "-"))

    def test_bash_completes_values_files_and_entries(self):
        self.write("book.spl", 'import "a.spl"\ncall :: Real\ncall = 1\n  where x = 2\ncap k = k\n')
        self.write("bonds.csv", "")
        self.write("books/more.spl", "")
        self.assertEqual(self.completions("--seed", "3", "ru"), ["run"])
        self.assertEqual(self.completions("run", "--format", "j"), ["json"])
        self.assertEqual(self.completions("run", "--format", "="), ["csv", "json", "text"])
        self.assertEqual(self.completions("--dt", "=", "1", "run", "bo"), ["book.spl", "books"])
        self.assertEqual(self.completions("run", "-o", "bon"), ["bonds.csv"])
        self.assertEqual(self.completions("emit", "--ir", "book.spl", ""), ["call", "cap"])
        self.assertEqual(self.completions("run", "absent.spl", ""), [])
        self.assertEqual(self.completions("devices", ""), [])

    def test_zsh_offers_each(self):
        script = (PACKAGING / "_splc").read_text()
        self.assert_covers_help(
            re.findall(r"^ +'([a-z]+):", script, re.MULTILINE),
            re.findall(r"['\)]\*?(-[a-z-]+)=?\[", script),
        )


if __name__ == "__main__":
    unittest.main()
