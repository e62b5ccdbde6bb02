"""Whether the user's manual shows a line of interfaces.py. Only such a line may be pinned."""

import re

from splc import ROOT

FOR_DEVELOPERS = {"architecture.md", "testing.md"}
PAGES = [path for path in sorted(ROOT.glob("docs/*.md")) if path.name not in FOR_DEVELOPERS]
MANUAL = "\n\n".join(
    path.read_text() for path in [*PAGES, ROOT / "README.md", ROOT / "runtime/include/splrt.h"]
)
CODE = "\n".join(re.findall(r"(?s)```.*?```|`[^`]+`", MANUAL))
# The columns of the book that interfaces.py prices, which splc only copies.
BOOK_COLUMNS = {"id", "x"}


def has(text, name):
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w!-])", text))


def on_one_line(*names):
    return any(all(has(line, name) for name in names) for line in MANUAL.splitlines())


def c_interface(line):
    """The header is the reference for C, and every line comes from it."""
    return True


def command_line(line):
    """An option's value may also be listed beside it, as a number or in backquotes."""
    option, _, value = line.partition(" ")
    return has(CODE, line) or on_one_line(option, value if value.isdigit() else f"`{value}`")


def prompt(line):
    """`:set` takes the options of the command line."""
    return has(CODE, line) or has(CODE, line.replace(":set ", "--"))


def json_keys(line):
    keys = set(re.findall(r"\w+", line.split()[1])) - BOOK_COLUMNS
    return all(has(CODE, key) for key in keys)


def csv_columns(line):
    """An output's columns are shown by their endings, as in `NAME_stderr`."""
    column = line.split()[1]
    if column.startswith("value"):
        return all(re.search(rf"{end}(?![a-z])", CODE) for end in re.findall("_[a-z]+", column))
    return column in BOOK_COLUMNS or has(CODE, column)


def diagnostic_codes(line):
    """Many codes are common words, so one counts only beside the function that returns it."""
    passages = re.split(r"\n\n|\n(?=/\*)", MANUAL)
    beside = [passage for passage in passages if "spl_diagnostic_code" in passage]
    return any(re.search(rf'["`]{line.split()[0]}["`]', passage) for passage in beside)


def library_names(line):
    _, name, *signature = line.removesuffix(", lifted").split(" ", 3)
    return on_one_line(name, signature[1]) if signature else has(CODE, name)
