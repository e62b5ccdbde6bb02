"""Fails if a line of pinned/ is no longer true. New names pass. This pins those of them that the
manual shows:

    PYTHONPATH=tests/support python3 tests/compatibility/pins.py --append

That needs a full build in build/, or the variable SPLC. It never removes or changes a line.
"""

import sys
from pathlib import Path

import documented
from interfaces import INTERFACES

PINNED = Path(__file__).parent / "pinned"


def main():
    is_broken = False
    for interface in INTERFACES:
        path = PINNED / f"{interface.__name__}.txt"
        pinned, current = path.read_text().splitlines(), dict.fromkeys(interface())
        is_shown = getattr(documented, interface.__name__)
        new = [line for line in current if line not in pinned and is_shown(line)]
        gone = [line for line in pinned if line not in current]
        print(f"{path.name}: {len(pinned)} pinned, {len(new)} new, {len(gone)} removed or changed")
        for line in gone:
            print(f"  - {line}")
        for line in new:
            print(f"  + {line}")
        is_broken |= bool(gone)
        if sys.argv[1:] == ["--append"] and not gone:
            path.write_text("".join(f"{line}\n" for line in pinned + new))
    return is_broken


if __name__ == "__main__":
    sys.exit(main())
