#!/usr/bin/env python3
"""List the prelude's names, each with the bytes of its text, so that no run has to search for them.

Usage: index.py OUTPUT.h INPUT...    The inputs are joined as runtime/embed.py joins them.

A name in column 1 starts an item, and a signature stands just above its definition.
"""

import re
import sys
from pathlib import Path


def main() -> None:
    output, *inputs = (Path(word) for word in sys.argv[1:])
    data = b"\n".join(path.read_bytes() for path in inputs)
    spans: dict[str, tuple[int, int]] = {}
    name = ""
    for line in re.finditer(rb"(?m)^(?![-\n])(\S*).*", data):
        if not line[0]:
            continue
        earlier, name = name, line[1].decode() or name
        if name != earlier and name in spans:
            sys.exit(f"the prelude defines `{name}` twice")
        spans[name] = spans.get(name, line.span())[0], line.end()
    rows = (f'{{"{name}", {begin}, {end}}},\n' for name, (begin, end) in spans.items())
    output.write_text("".join(rows))


if __name__ == "__main__":
    main()
