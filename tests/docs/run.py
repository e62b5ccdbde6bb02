"""Runs every snippet of the documentation: run.py SPLC [PAGE...]. snippets.py has the rules."""

import re
import subprocess
import sys
from pathlib import Path

from snippets import SnippetError, find_faults

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77


def has_device(splc):
    devices = subprocess.run([splc, "devices"], capture_output=True, text=True, check=True)
    return not re.search(r"reference.*\(default\)", devices.stdout)


def passes(page, splc):
    try:
        faults = find_faults(page.read_text(encoding="utf-8"), splc)
    except SnippetError as error:
        faults = [str(error)]
    for fault in faults:
        print(f"{page}, {fault}")
    print("FAILED" if faults else "ok", page, flush=True)
    return not faults


def main(splc, *named):
    splc = Path(splc).resolve()
    pages = [Path(name) for name in named] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if not has_device(splc):
        print("the pages' runs are too long for the interpreter, and no OpenCL device is chosen")
        return SKIPPED
    failed = [page for page in pages if not passes(page, splc)]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
