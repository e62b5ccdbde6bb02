#!/usr/bin/env python3
"""Join text files into one C string, so that an installed program looks nothing up.

Usage: embed.py OUTPUT.h INPUT...    The string is named after the output.
"""

import sys
from pathlib import Path


def main() -> None:
    output, *inputs = (Path(word) for word in sys.argv[1:])
    data = b"\n".join(path.read_bytes() for path in inputs) + b"\0"
    # Characters, because C promises string literals of only 4,095 bytes.
    rows = (
        "".join(f"'\\x{byte:02x}'," for byte in data[start : start + 16])
        for start in range(0, len(data), 16)
    )
    output.write_text(f"static const char {output.stem}[] = {{\n" + "\n".join(rows) + "\n};\n")


if __name__ == "__main__":
    main()
