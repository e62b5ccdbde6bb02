"""Lists the public interfaces of the build under test, as lines that each stand alone."""

import csv
import json
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from splc import HANG_SECONDS, ROOT, SPLC, splc

LIBRARY = Path(SPLC).parent / "packaging" / "libsplrt.so"
ON_HOST = ["--device=reference"]
RANDOM = ["eval", r"\x -> fmap (\z -> exp (x * z)) normal", "--paths=2000", *ON_HOST]
BOOK = [*RANDOM, "--batch=book.csv"]
BERMUDAN = r"fmap (\w -> bermudan [1, 2] w (\t -> [w t])) brownian"
EXTRAS = ["--antithetic", "--tolerance=1", "--quantiles=0.5", "--bias"]
GREEKS = ["--greeks=x,x:x", "--greek-method=bump"]

# Between them, these write every JSON key and CSV column.
RUNS = {
    "plain": ["eval", "1", *ON_HOST],
    "run": [*RANDOM, "1"],
    "run+statistics": [*RANDOM, "1", *EXTRAS],
    "run+greeks": [*RANDOM, "1", *GREEKS],
    "batch+greeks": [*BOOK, *GREEKS],
    "batch": BOOK,
    "batch+statistics": [*BOOK, *EXTRAS],
    "exercise": ["eval", BERMUDAN, "--paths=100", "--training-paths=100", *ON_HOST],
    "validate": ["validate", "rates", "--paths=1e4", "--lanes=1", *ON_HOST],
}
ENDLESS = ["eval", "uniform", "--paths=1e15", *ON_HOST]


def output_of(*words, text=""):
    return subprocess.run(
        words, input=text, capture_output=True, encoding="utf-8", timeout=HANG_SECONDS
    ).stdout


def at_prompt(*lines):
    return output_of(SPLC, *ON_HOST, text="\n".join(lines))


def without_parameter_names(declaration):
    spaced = " ".join(declaration.split())
    return re.sub(r"(?<=[\w*]) ?\b(?<=[ *])\w+(?=[,)])", "", spaced)


def c_interface():
    header = re.sub(r"(?s)/\*.*?\*/", "", (ROOT / "runtime/include/splrt.h").read_text())
    yield "soname " + re.search(r"SONAME +(\S+)", output_of("objdump", "-p", LIBRARY))[1]
    exported = output_of("nm", "--dynamic", "--defined-only", LIBRARY)
    versions = dict(re.findall(r"(\w+)@@(\w+)", exported))
    for declaration, name in re.findall(r"(?m)^SPL_API ([^(;]*?(\w+)\([^;]*)", header):
        if name in versions:
            yield f"{versions[name]} {without_parameter_names(declaration)}"
    for declaration in re.findall(r"(?m)^typedef [^{;]*(?=;)", header):
        yield without_parameter_names(declaration)
    for enumerators, name in re.findall(r"(?s)typedef enum \w+ \{(.*?)\} (\w+);", header):
        value = -1
        for enumerator, given in re.findall(r"(\w+)(?: = (-?\w+))?", enumerators):
            value = int(given, 0) if given else value + 1
            yield f"enum {name} {enumerator} = {value}"
    yield from re.findall(r"(?m)^#define SPL_(?!API|VERSION)\w+ .*\S", header)


def command_line():
    """What the help names and splc then accepts. A refused value shows the words that it takes."""
    text = splc("--help").stdout
    for command in re.findall(r"(?m)^  splc ([a-z]+)", text):
        if "there is no command" not in splc(command, "--ir").stderr:
            yield f"splc {command}"
    for option in dict.fromkeys(re.findall(r"(?<![\w-])(--[a-z][a-z-]*|-o\b)", text)):
        if "there is no option" not in splc("help", option).stderr:
            yield option
            words = re.search(r"must be ((\w+, )*\w+ or \w+), not", splc(f"{option}=?").stderr)
            if words:
                yield from (f"{option} {word}" for word in re.split(", | or ", words[1]))


def prompt():
    yield from re.findall(r"(?m)^  (:\S+)", at_prompt(":help"))
    yield from (f":set {name}" for name in re.findall(r"(?m)^[\w-]+", at_prompt(":set")))


def interrupted(*words):
    """A run that is stopped before its first path prints nothing, so the wait grows."""
    for seconds in (0.2 * 2**n for n in range(10)):
        with subprocess.Popen(
            [SPLC, *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as process:
            time.sleep(seconds)
            process.send_signal(signal.SIGINT)
            if text := process.communicate(timeout=HANG_SECONDS)[0]:
                return text
    return ""


def results(form):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "book.csv").write_text("id,x\ngood,1\nbad,?\n")
        for name, words in RUNS.items():
            yield name, splc(*words, f"--format={form}", cwd=folder).stdout.splitlines()
    yield "interrupted", interrupted(*ENDLESS, f"--format={form}").splitlines()


def keys_of(value, path=""):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from keys_of(member, f"{path}.{key}")
    elif isinstance(value, list):
        for element in value:
            yield from keys_of(element, path + "[]")
    elif path == ".format":
        yield f"{path} = {value}"
    elif value is not None:
        yield f"{path} " + {bool: "boolean", str: "string"}.get(type(value), "number")


def json_keys():
    for name, lines in results("json"):
        yield from (f"{name} {key}" for line in lines for key in keys_of(json.loads(line)))


def csv_columns():
    for name, lines in results("csv"):
        yield from (f"{name} {column}" for column in next(csv.reader(lines), []))


def diagnostic_codes():
    table = (ROOT / "src/base/diagnostic.h").read_text()
    yield from map(" ".join, re.findall(r'X\(\w+, "([\w-]+)", (\w+), (\w+)\)', table))


def library_names():
    """The files of the prelude cannot be imported, and so list nothing of their own.

    The manual gives types only for the prelude. Those of a library show how it is built.
    """
    libraries = [path.stem for path in sorted((ROOT / "src/library").glob("*.spl"))]
    prelude = at_prompt(":browse prelude")
    for library in ["prelude", *libraries]:
        start = "" if library == "prelude" else f"import {library}"
        listing = at_prompt(start, ":browse")
        if start and listing == prelude:
            continue
        names = re.findall(r"(?m)^(\S+) ::", listing)
        if start:
            yield from (f"{library} {name}" for name in names)
            continue
        types = at_prompt(*(f":type {name}" for name in names))
        for line in re.sub(r"\n  -- lifted.*", ", lifted", types).splitlines():
            yield f"{library} {line}"


INTERFACES = [
    c_interface,
    command_line,
    prompt,
    json_keys,
    csv_columns,
    diagnostic_codes,
    library_names,
]
