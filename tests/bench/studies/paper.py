"""The two experiments of Werk, Ahnfelt-Rønne and Larsen (2012), on their Asian option."""

import statistics
from functools import partial

from measure import default_device, on_cores, peer, processors, run_rounds, scaled, summary, watched
from workloads.asian import FIVE_YEARS, MODEL

BLOCK_PATHS = 1024  # as in runtime/kernel/moments.cl
PAPER_BLOCKS = 42


def seconds_of(model, name, command, paths):
    """For the whole process, and for the simulation alone."""
    run = watched(*command)
    model.rate(name, run.report, paths)
    return run.seconds, run.report["seconds"]["run"]


def time_against_blocks(build, rounds):
    """On a device that scales, the time rises a step each time that the blocks fill its units."""
    cores = len(processors())
    if default_device(build).kind == "cpu":
        prefixes = {f"{n} of {cores} cores": on_cores(n) for n in sorted({1, cores})}
        counts = range(1, 4 * cores + 1, max(1, cores // 4))
    else:
        prefixes, counts = {"the device": ()}, range(2, PAPER_BLOCKS + 1, 2)
    print(f"  1. Five years of daily steps, with {BLOCK_PATHS:,} paths to a block")
    print(f"  median (range), in milliseconds, on {' and on '.join(prefixes)}")
    for blocks in counts:
        paths = blocks * BLOCK_PATHS
        command = FIVE_YEARS.splc(build, paths)
        runs = {
            name: partial(seconds_of, FIVE_YEARS, "SPL", (*prefix, *command), paths)
            for name, prefix in prefixes.items()
        }
        columns = run_rounds(runs, rounds).values()
        cells = "".join(summary([1000 * run for _, run in column], 1) for column in columns)
        print(f"  {blocks:4} blocks{cells}".rstrip(), flush=True)


def speed_up_over_sequential_c(build, rounds):
    print("  2. One year of daily steps. A time is a whole process's, with the kernel cached")
    print("  median seconds of plain C and of SPL; median (range) of how many times faster SPL is")
    plain = peer(build, "asian_plain")
    for paths in sorted({scaled(size) for size in (5_000, 20_000, 100_000, 500_000)}):
        commands = {"plain C": MODEL.c_command(plain, paths), "SPL": MODEL.splc(build, paths)}
        runs = {name: partial(seconds_of, MODEL, name, commands[name], paths) for name in commands}
        c, spl = ([whole for whole, _ in column] for column in run_rounds(runs, rounds).values())
        ratios = summary([a / b for a, b in zip(c, spl, strict=True)], 1).rstrip()
        medians = "".join(f"{statistics.median(column):9.3f}" for column in (c, spl))
        print(f"  {paths:9,} paths{medians}{ratios}", flush=True)


def study(build, rounds):
    print("time against blocks, and speed-up over sequential C")
    time_against_blocks(build, rounds)
    speed_up_over_sequential_c(build, rounds)
