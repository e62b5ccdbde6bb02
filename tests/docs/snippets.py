"""Checks the fenced blocks of one Markdown page, in order, in a folder of their own.

haskell     An SPL file that passes `splc check`. A first line `-- NAME.spl` names it.
console     `$ command` lines, each followed by its output, standard error included. The commands
            of a block share one shell. One goes on after a backslash or into a here-document. It
            must succeed unless its output shows `error:`.
sh          Commands that build or install. They are parsed but not run, so none may call splc.
c, python   An excerpt of a file under examples/, which other tests run.
text        A diagram.

Output is compared exactly, with two exceptions. Devices agree only to about 1e-10, so a long
number, one with a decimal point and ten or more significant digits, matches within a relative 1e-9.
And `...` matches anything: it is for timings, device names, paths and omitted lines, not digits.
"""

import math
import os
import re
import shutil
import subprocess
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BLOCK_SECONDS = 300
FENCE = re.compile(r"( *)(`{3,}|~{3,})(.*)")
DECIMAL = re.compile(r"(\d+\.\d+(?:e[-+]?\d+)?)")
LONG_DIGITS = 10
TOLERANCE = 1e-9


class SnippetError(Exception):
    pass


@dataclass
class Block:
    line: int
    kind: str
    text: str = ""


@dataclass
class Command:
    text: str
    expected: str = ""


def read_blocks(page):
    blocks, opening = [], None
    for number, line in enumerate(page.splitlines(), 1):
        fence = FENCE.fullmatch(line)
        if opening and fence and fence[2].startswith(opening[2]) and not fence[3].strip():
            opening = None
        elif opening:
            blocks[-1].text += line.removeprefix(opening[1]) + "\n"
        elif fence:
            opening = fence
            blocks.append(Block(number, fence[3].strip()))
    if opening:
        raise SnippetError(f"line {blocks[-1].line}: the block is never closed")
    return blocks


def is_unfinished(command):
    here_document = re.search(r"(?<!<)<< *['\"]?(\w+)", command)
    if here_document:
        return here_document[1] not in command.splitlines()[1:]
    return command.endswith("\\\n")


def read_commands(text):
    commands = []
    for line in text.splitlines(keepends=True):
        if commands and is_unfinished(commands[-1].text):
            commands[-1].text += line
        elif line.startswith("$ "):
            commands.append(Command(line[2:]))
        elif commands:
            commands[-1].expected += line
        else:
            raise SnippetError("a console block starts with `$ command`")
    return commands


def tidy(output):
    return "".join(line.rstrip() + "\n" for line in output.rstrip().splitlines())


def is_long_number(text):
    digits = text.partition("e")[0].replace(".", "").lstrip("0")
    return DECIMAL.fullmatch(text) and len(digits) >= LONG_DIGITS


def piece_pattern(piece, printed):
    """A long number also stands for each of the printed numbers that is close to it."""
    if not is_long_number(piece):
        return re.escape(piece)
    close = [n for n in printed if math.isclose(float(n), float(piece), rel_tol=TOLERANCE)]
    return f"(?:{'|'.join(map(re.escape, {piece, *close}))})"


def line_pattern(line, printed):
    if line == "...":
        return r"(?:[^\n]*\n)*"
    parts = (
        "".join(piece_pattern(piece, printed) for piece in DECIMAL.split(part))
        for part in line.split("...")
    )
    return ".*".join(parts) + "\n"


def matches(expected, output):
    printed = DECIMAL.findall(output)
    pattern = "".join(line_pattern(line, printed) for line in tidy(expected).splitlines())
    return re.fullmatch(pattern, tidy(output), re.DOTALL) is not None


def run_shell(script, folder, options=()):
    path = f"{folder.parent / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", *options, "-c", script],
        cwd=folder,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=BLOCK_SECONDS,
        check=False,
    )


def check_console(block, folder):
    commands = read_commands(block.text)
    # The mark separates the outputs, and keeps the status for an `echo $?` that follows.
    mark = "status=$?; printf '\\0%d\\0' $status; (exit $status)\n"
    script = "".join(command.text + mark for command in commands)
    pieces = run_shell(script, folder, ["-o", "pipefail"]).stdout.split("\0")
    if len(pieces) != 2 * len(commands) + 1:
        raise SnippetError(f"the shell stopped early:\n{pieces[-1]}")
    for command, output, status in zip(commands, pieces[:-1:2], pieces[1::2], strict=True):
        if not matches(command.expected, output):
            raise SnippetError(
                f"$ {command.text}--- expected\n{command.expected}--- printed\n{output}"
            )
        if status != "0" and "error:" not in command.expected:
            raise SnippetError(f"$ {command.text}{output}--- exit status {status}")


def check_program(block, folder):
    named = re.match(r"-- ([\w-]+\.spl)\b", block.text)
    name = named[1] if named else f"line-{block.line}.spl"
    (folder / name).write_text(block.text, encoding="utf-8")
    checked = run_shell(f"splc check {name}", folder)
    if checked.returncode or checked.stdout:
        raise SnippetError(checked.stdout)


def check_installation(block, folder):
    if re.search(r"(^|[|;&])\s*(\S*/)?splc\b", block.text, re.MULTILINE):
        raise SnippetError("a call of splc belongs in a console block, with its output")
    parsed = run_shell(block.text, folder, ["-n"])
    if parsed.returncode:
        raise SnippetError(parsed.stdout)


def check_excerpt(block, _folder):
    suffix = {"c": "c", "python": "py"}[block.kind]
    sources = ["\n" + path.read_text(encoding="utf-8") for path in EXAMPLES.rglob(f"*.{suffix}")]
    excerpts = ["\n" + textwrap.indent(block.text, " " * depth) for depth in (0, 4, 8)]
    if not any(excerpt in source for excerpt in excerpts for source in sources):
        raise SnippetError(f"no .{suffix} file under examples/ holds these lines")


CHECKS = {
    "haskell": check_program,
    "console": check_console,
    "sh": check_installation,
    "c": check_excerpt,
    "python": check_excerpt,
}


def check_block(block, folder):
    if block.kind in CHECKS:
        CHECKS[block.kind](block, folder)
    elif block.kind != "text":
        raise SnippetError(f"nothing tests a block of kind `{block.kind}`")


def find_faults(page, splc):
    """Returns a message for each block of the page's text that fails."""
    faults = []
    with tempfile.TemporaryDirectory() as temporary:
        folder, programs = Path(temporary, "page"), Path(temporary, "bin")
        shutil.copytree(EXAMPLES, folder / "examples")
        programs.mkdir()
        (programs / "splc").symlink_to(splc)
        for block in read_blocks(page):
            try:
                check_block(block, folder)
            except SnippetError as error:
                faults.append(f"line {block.line}: {error}")
    return faults
