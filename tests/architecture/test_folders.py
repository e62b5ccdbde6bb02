"""Includes run one way: a folder may use itself and the folders before it in its list."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = ["runtime/include"]
HOSTS = [*PUBLIC, "src/cells"]
RUNTIME = ["rng", "runtime/kernel", "runtime", "runtime/statistics", "runtime/device"]
COMPILER = "base syntax types ir chain fit lower passes derive opencl plan greeks"
ENGINE = "engine formula filter montecarlo pde compare api"
COMMAND = "common report ranks table plot repl validate ."
ORDERS = [
    PUBLIC + RUNTIME + [f"src/{name}" for name in COMPILER.split() + ENGINE.split()],
    HOSTS + [os.path.normpath(f"src/cli/{name}") for name in COMMAND.split()],
    [*HOSTS, "src/python"],
]
SEARCHED = ["src", "runtime/include", "runtime", "rng"]


def folder_of(path):
    """The grammar calls the syntax's functions, which call the parser: they are one stage."""
    folder = str(path.resolve().parent.relative_to(ROOT))
    return "src/syntax" if folder == "grammar" else folder


def includes():
    """Of each source file, without the headers that the build makes."""
    for top in "grammar", "rng", "runtime", "src":
        for path in (ROOT / top).rglob("*"):
            if path.suffix not in {".c", ".h", ".cl", ".l", ".y"}:
                continue
            places = [path.parent, *(ROOT / folder for folder in SEARCHED)]
            for name in re.findall(r'#\s*include ["<](.+?)[">]', path.read_text()):
                if found := [place / name for place in places if (place / name).is_file()]:
                    yield path, found[0]


def may_use(user, used):
    return any(user in order and used in order[: order.index(user) + 1] for order in ORDERS)


class Folders(unittest.TestCase):
    def test_every_include_keeps_the_order(self):
        against = [
            f"{user.relative_to(ROOT)} includes {used.name} from {folder_of(used)}"
            for user, used in includes()
            if not may_use(folder_of(user), folder_of(used))
        ]
        self.assertEqual(against, [])

    def test_the_lists_name_just_the_folders_that_there_are(self):
        found = {folder_of(path) for pair in includes() for path in pair}
        self.assertEqual(found, {folder for order in ORDERS for folder in order})


if __name__ == "__main__":
    unittest.main()
