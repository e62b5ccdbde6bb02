#!/usr/bin/env python3
"""Fill a template of the manual page or of a shell's completion from `splc --help`.

Usage: fill_options.py SPLC TEMPLATE OUTPUT
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# The name, the form of its value if it has one, and lines of help.
OPTION = re.compile(r"^  (-\S+)(?: (\S+))?\s\s+(.*(?:\n {3,}.*)*)", re.MULTILINE)


class Option(NamedTuple):
    name: str
    form: str
    help: str

    @property
    def words(self) -> str:
        """Capitals stand for what the user fills in."""
        return " ".join(word for word in self.form.split("|") if not word[:1].isupper())


def manual_item(option: Option) -> str:
    item = f'.TP\n.BI {option.name} " {option.form}"\n{option.help[0].upper()}{option.help[1:]}.'
    return item.replace("-", "\\-")


def bash_case(option: Option) -> str:
    offer = "_splc_offer_files" if option.form == "FILE" else f"_splc_offer -W '{option.words}'"
    return f"    {option.name}) {offer} ;;"


def zsh_spec(option: Option) -> str:
    summary = re.split(r"[,;] | \(", option.help)[0].replace("'", "'\\''")
    if not option.form:
        return f"    '{option.name}[{summary}]' \\"
    action = "_files" if option.form == "FILE" else f"({option.words})" if option.words else ""
    equals = "=" if option.name.startswith("--") else ""
    return f"    '*{option.name}{equals}[{summary}]:value:{action}' \\"


def main() -> None:
    splc, template, output = (Path(word) for word in sys.argv[1:])

    def says(word: str) -> str:
        return subprocess.check_output([splc.resolve(), word], encoding="utf-8")

    options = [
        Option(name, form, " ".join(lines.split()))
        for name, form, lines in OPTION.findall(says("--help"))
    ]
    parts = {
        "VERSION": says("--version").split()[-1],
        "OPTIONS": "\n".join(map(manual_item, options)),
        "WITH_VALUE": " ".join(option.name for option in options if option.form),
        "FLAGS": " ".join(option.name for option in options if not option.form),
        "CASES": "\n".join(bash_case(option) for option in options if option.form),
        "SPECS": "\n".join(map(zsh_spec, options)),
    }
    output.write_text(re.sub(r"@([A-Z_]+)@", lambda mark: parts[mark[1]], template.read_text()))


if __name__ == "__main__":
    main()
