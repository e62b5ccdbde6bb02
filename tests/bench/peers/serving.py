"""What the Python peers share: they answer each line of JSON with another."""

import array
import json
import math
import os
import sys
import time

THREADS = len(os.sched_getaffinity(0))


def serve(functions):
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(functions[name](*arguments)), flush=True)


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return result, time.perf_counter() - start


def report(price, paths, steps, *terms):
    """`price` returns the sum of the payoffs and of their squares. The keys are splc's."""
    (total, squares), seconds = timed(price, paths, steps, *terms)
    mean = total / paths
    output = {"mean": mean, "stddev": math.sqrt((squares - total * mean) / (paths - 1))}
    return {"paths": paths, "steps": steps, "seconds": {"run": seconds}, "outputs": [output]}


def time_formula(price, columns, prices_path, passes):
    """The counterpart of formula.c."""
    price(*columns)
    seconds = 0
    for _ in range(passes):
        prices, taken = timed(price, *columns)
        seconds += taken
    with open(prices_path, "wb") as file:
        array.array("d", prices.tobytes()).tofile(file)
    return {"seconds": seconds / passes}
