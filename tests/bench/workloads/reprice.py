"""What a user waits for at the prompt: a European call again, with other numbers."""

import json
import statistics
import subprocess
import time

from measure import ROOT, BenchmarkError, Workload, call_reference, check

PATHS = 1_000_000
SPOT, RATE = 100, 0.05
STRIKES_AND_VOLATILITIES = [(90.5 + i, 0.15 + i / 128) for i in range(21)]


def time_price(repl, strike, volatility):
    start = time.perf_counter()
    print(f"european {SPOT} {strike} {RATE} {volatility} 1", file=repl.stdin, flush=True)
    answer = repl.stdout.readline()
    seconds = time.perf_counter() - start
    if not answer.startswith("{"):
        raise BenchmarkError(f"the REPL gave no price: {answer}")
    reference = call_reference(SPOT, strike, RATE, volatility, 1, steps=365)
    check("SPL", json.loads(answer), reference, PATHS)
    return seconds


def time_session(build):
    command = ["env", "SPL_DEVICE=", build / "splc", "repl", ROOT / "examples/european.spl"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as repl:
        print(f":set format json\n:set paths {PATHS}", file=repl.stdin)
        seconds = [time_price(repl, *numbers) for numbers in STRIKES_AND_VOLATILITIES]
    # The first price opens the device and builds the kernel, so it is no repricing.
    return 1000 * statistics.mean(seconds[1:])


def workload(build):
    return Workload(
        title="a European call and put on 1,000,000 paths at the REPL, with new numbers",
        unit="milliseconds from question to answer",
        is_rate=False,
        contenders={"SPL": lambda: time_session(build)},
    )
