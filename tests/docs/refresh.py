"""Brings the output shown in the documentation up to date: refresh.py SPLC PAGE...

It is for a change that moves every digit, such as new random streams. A command whose output no
longer matches gets what it now prints, unless the page abridges that with `...` or the command has
begun or ceased to give an error. Those are reported, to be mended by hand. Read the diff.
"""

import re
import sys
from pathlib import Path

from snippets import find_faults, tidy

MISMATCH = re.compile(r"line (\d+): (\$ .*?)--- expected\n(.*?)--- printed\n(.*)", re.DOTALL)
# Each round mends one command of each block.
MOST_ROUNDS = 20


def mended(page, fault):
    mismatch = MISMATCH.fullmatch(fault)
    if not mismatch:
        return page
    line, command, expected, printed = mismatch.groups()
    if "..." in expected or ("error:" in expected) != ("error:" in printed):
        return page
    lines = page.splitlines(keepends=True)
    before, rest = "".join(lines[: int(line)]), "".join(lines[int(line) :])
    return before + rest.replace(command + expected, command + tidy(printed), 1)


def refreshed(page, splc):
    """Returns the new page, and the faults that it still has."""
    for _ in range(MOST_ROUNDS):
        faults, old = find_faults(page, splc), page
        for fault in reversed(faults):
            page = mended(page, fault)
        if page == old:
            break
    return page, faults


def main(splc, *names):
    status = 0
    for path in map(Path, names):
        page, faults = refreshed(path.read_text(encoding="utf-8"), Path(splc).resolve())
        path.write_text(page, encoding="utf-8")
        for fault in faults:
            print(f"{path}, {fault}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
