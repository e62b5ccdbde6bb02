"""How CPU time and peak memory grow with the size of a program, a grid, a vector and a batch."""

import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path

from measure import SkippedError, output_of, run_rounds

FACTORS = 1, 10, 100
MOST_ROUNDS = 3
# A program's size costs time in the compiler, so these stop at the kernel's text.
COMPILE = "emit", "--lanes=16"


def each(pattern, count, separator=", "):
    return separator.join(pattern.format(i=i, j=i + 1) for i in range(count))


def definitions(count, _folder):
    functions = each("f{i} x = x * {j} + exp x\n", count, "")
    return f"{functions}main = fmap (\\z -> sum [{each('f{i} z', count)}]) normal", COMPILE


def typed_definitions(count, _folder):
    """A command after each keeps them from being compiled together."""
    return "f0 x = x", ("repl",), each("f{j} x = f{i} x + {j}\n:type f{j}\n", count, "")


def lets(count, _folder):
    lines = each("  let x{j} = sin x{i} + x0\n", count, "")
    return f"main = do\n  x0 <- normal\n{lines}  return x{count}", COMPILE


def unrolled_elements(count, _folder):
    functions = f"map (\\i x -> sin x + i) (range {count})"
    return f"main = fmap (\\z -> foldl (\\x f -> f x) z ({functions})) normal", COMPILE


def outputs(count, _folder):
    return f"main = fmap (\\z -> {{{each('a{i} = max 0 (z - {i})', count)}}}) normal", COMPILE


def grid_steps(count, _folder):
    model = "main = fmap (\\s -> average s 1) (underlying 100 5% 20%)"
    return model, ("run", f"--dt=1/{count}", "--paths=16384")


def vector_elements(count, folder):
    (folder / "v.csv").write_text(each("{j}\n", count, ""))
    model = "main v = fmap (\\z -> maximum (exp (z / v))) normal"
    return model, ("run", f"@{folder}/v.csv", "--paths=4096")


def batch(model, count, folder):
    (folder / "book.csv").write_text("k\n" + each("100.{i}\n", count, ""))
    return model, ("run", f"--batch={folder}/book.csv", "--paths=1024")


# Each takes a size and a folder, and returns a program, splc's words and perhaps its input. The
# usual size follows.
PROGRAMS = {
    "definitions": (definitions, 50),
    "typed definitions": (typed_definitions, 100),
    "lets": (lets, 100),
    "unrolled elements": (unrolled_elements, 100),
    "outputs": (outputs, 100),
}
RUNS = {
    "grid steps": (grid_steps, 365),
    "vector elements": (vector_elements, 1000),
    "simulated rows": (partial(batch, "main k = fmap (\\z -> max 0 (100 + z - k)) normal"), 1000),
    "rows of a formula": (partial(batch, "main k = blackScholesCall 100 k 5% 20% 1"), 10_000),
}


def watch(watcher, build, make, size):
    """What a command writes to the file that its last word is completed with."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model, (command, *words), *feed = make(size, folder)
        (folder / "p.spl").write_text(model)
        prefix = *watcher[:-1], f"{watcher[-1]}={folder}/figures"
        output_of(*prefix, build / "splc", command, folder / "p.spl", *words, feed="".join(feed))
        return (folder / "figures").read_text()


def cost(*run):
    """In seconds and megabytes. GNU time has the child's own peak, but rounds to 10 ms."""
    figures = watch(("time", "--format=%U %S %M", "--output"), *run)
    user, system, kilobytes = map(float, figures.split())
    return user + system, kilobytes * 1024 / 1e6


def instructions(*run):
    counter = "valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file"
    return int(watch(counter, *run).split("summary:")[-1])


def study(build, rounds):
    if not shutil.which("time"):
        raise SkippedError("it needs GNU time")
    print("the whole of splc at the usual size, and at 10 and 100 times that")
    print("  medians of CPU seconds, and of peak megabytes")
    for name, (make, usual) in (PROGRAMS | RUNS).items():
        runs = {factor: partial(cost, build, make, factor * usual) for factor in FACTORS}
        figures = run_rounds(runs, min(rounds, MOST_ROUNDS)).values()
        medians = [[statistics.median(part) for part in zip(*f, strict=True)] for f in figures]
        seconds = "".join(f"{seconds:7.2f}" for seconds, _ in medians)
        megabytes = "".join(f"{megabytes:6.0f}" for _, megabytes in medians)
        print(f"  {usual:>6,} {name:<18}{seconds} s{megabytes} MB", flush=True)

    if not shutil.which("valgrind"):
        raise SkippedError("counting instructions needs Valgrind")
    print("  millions of instructions, which do not depend on the processor's caches")
    for name, (make, usual) in PROGRAMS.items():
        counts = "".join(f"{instructions(build, make, f * usual) / 1e6:7.0f}" for f in FACTORS)
        print(f"  {usual:>6,} {name:<18}{counts}", flush=True)
