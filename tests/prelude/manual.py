#!/usr/bin/env python3
"""Checks that docs/prelude.md says what `:doc` does. With --write, makes it so."""

import re
import subprocess
import sys

from splc import HANG_SECONDS, ROOT, SPLC

PAGE = ROOT / "docs" / "prelude.md"
COMMAND = "PYTHONPATH=tests/support python3 tests/prelude/manual.py --write"
OPENING = f"""\
<!-- Made from the comments in src/library by: {COMMAND} -->
# The prelude

The prelude is SPL's standard library: every program can use its names without an import. For
example, this is the Black-Scholes price of a one-year call struck at the spot of 100, with a rate
of 5% and a volatility of 20%:

```console
$ splc eval 'blackScholesCall 100 100 5% 20% 1'
10.4505835721856
```

In the tables below, a type lists a function's arguments and then its result, with `->` between
them. A `Dist` is a distribution, a `Trace` is a function of time such as one path, and a `Process`
is a distribution of traces. A [*lifted*](language.md#lifting) function also applies to a trace at
each time, and to a vector element by element.

At the prompt, `:doc NAME` shows what this page says about a name. Most of the prelude is
[written in SPL](../src/library), and your own definition of a name takes the place of the
prelude's. Two more libraries need an `import`: [`calendars`](quotes.md#dates) and
[`contracts`](contracts.md).
"""


def ask(*commands):
    return subprocess.run(
        [SPLC, "repl"],
        input="\n".join(commands) + "\n",
        capture_output=True,
        encoding="utf-8",
        check=True,
        timeout=HANG_SECONDS,
    ).stdout


def introductions():
    """The comment lines straight under each heading."""
    text = "\n".join(path.read_text() for path in (ROOT / "src" / "library").glob("*.spl"))
    groups = re.findall(r"^-- # (.*)\n((?:-- .*\n)*)", text, re.MULTILINE)
    return {heading: re.sub(r"(?m)^-- ", "", lines) for heading, lines in groups}


def table_row(answer):
    signature, *lines = answer.splitlines()
    name, kind = signature.split(" :: ", 1)
    usage = next((line for line in lines if not line.startswith(" ")), name)
    comment = " ".join(line.strip() for line in lines if re.match(r"  (?!-- lifted)", line))
    if not comment:
        sys.exit(f"`{name}` has no comment")
    lifted = ", lifted" if "\n  -- lifted" in answer else ""
    cells = f"`{usage}`", f"`{kind}`{lifted}", comment
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def page():
    names = re.findall(r"^(\S+) :: ", ask(":browse prelude"), re.MULTILINE)
    answers = ask(*(f":doc {name}" for name in names))
    entries = re.findall(r"(?ms)(.*?)^From the prelude, under (.*?)\.\n", answers)
    if not names or len(entries) != len(names):
        sys.exit(f"`:doc` described {len(entries)} of {len(names)} names")
    groups, notes = {}, introductions()
    for answer, heading in entries:
        groups.setdefault(heading, []).append(table_row(answer))
    parts = [OPENING]
    for heading, rows in groups.items():
        table = "| name | type | meaning |\n|---|---|---|\n" + "".join(rows)
        parts += filter(None, [f"## {heading}\n", notes[heading], table])
    return "\n".join(parts)


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        PAGE.write_text(page())
    elif PAGE.read_text() != page():
        sys.exit(f"{PAGE} is out of date; run: SPLC={SPLC} {COMMAND}")
