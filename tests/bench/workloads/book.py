"""A book of Black-Scholes calls and puts from CSV to CSV, timed from start to exit."""

import csv
import math
import random
import time

import libraries
from measure import BenchmarkError, SkippedError, Workload, attempt, output_of, scaled

ROWS = 1_000_000
SHARE_OF_SPOT = 1e-12
PRICE = "if type > 0 then blackScholesCall s k r v t else blackScholesPut s k r v t"


def closed_form(side, s, k, r, v, t):
    spread = v * math.sqrt(t)
    d1 = (math.log(s / k) + (r + v * v / 2) * t) / spread
    in_stock, in_cash = (math.erfc(-side * d / math.sqrt(2)) / 2 for d in (d1, d1 - spread))
    return side * (s * in_stock - k * math.exp(-r * t) * in_cash)


def write_book(path):
    """Returns each trade's spot and price."""
    draw = random.Random(1)
    references = []
    with path.open("w") as book:
        print("trade,type,s,k,r,v,t", file=book)
        for trade in range(scaled(ROWS)):
            kind, side = draw.choice([("Call", 1), ("Put", -1)])
            s = round(draw.uniform(10, 500), 2)
            k = round(s * draw.uniform(0.6, 1.5), 2)
            r, v, t = (
                round(draw.uniform(*ends), 4) for ends in [(0, 0.08), (0.05, 0.8), (0.02, 5)]
            )
            print(f"T{trade},{kind},{s},{k},{r},{v},{t}", file=book)
            references.append((s, closed_form(side, s, k, r, v, t)))
    return references


def check(name, path, references):
    with path.open() as priced:
        rows = csv.reader(priced)
        column = next(rows).index("value")
        values = [float(row[column]) for row in rows]
    if len(values) != len(references):
        raise BenchmarkError(f"{name}: there are {len(values)} prices, not {len(references)}")
    for trade, (value, (spot, price)) in enumerate(zip(values, references, strict=True)):
        if not abs(value - price) <= SHARE_OF_SPOT * spot:
            raise BenchmarkError(f"{name}: T{trade} is worth {price}, not {value}")


def workload(build):
    folder = build / "tests" / "bench"
    folder.mkdir(parents=True, exist_ok=True)
    program, book, priced = (folder / name for name in ["book.spl", "book.csv", "priced.csv"])
    program.write_text(f"main type s k r v t = {PRICE}\n")
    references = write_book(book)

    def time_run(name, *command):
        priced.unlink(missing_ok=True)
        start = time.perf_counter()
        output_of(*command, priced)
        seconds = time.perf_counter() - start
        check(name, priced, references)
        return 1000 * seconds

    def time_spl():
        words = ["run", program, "--batch", book, "--map", "type=Call:1,Put:-1", "-o"]
        return time_run("SPL", build / "splc", *words)

    def time_pandas():
        found = libraries.find("pandas")
        if not found or attempt(found[0], "-c", "import scipy").returncode:
            raise SkippedError("not installed")
        return time_run("pandas", found[0], libraries.PEERS / "book_pandas.py", book)

    return Workload(
        title=f"{len(references):,} Black-Scholes calls and puts, from CSV to CSV",
        unit="milliseconds from start to exit",
        is_rate=False,
        contenders={"SPL": time_spl, "pandas and SciPy": time_pandas},
    )
