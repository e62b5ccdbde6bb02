"""Validates SPL on this machine's GPU, runs the examples and the benchmark, and writes a report.

It runs from the package that `./dev pack` makes. The status is 0 if everything ran and was right,
1 if not, and 3 if there is no such device.
"""

import argparse
import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "bench"))

import driver
import timings
from cuda import gpu_name
from measure import ROOT, attempt, default_device, processors

SPLC = ROOT / "splc"
# Each stage's share of the time that is left for it and those after it. What one saves passes on.
STAGES = {"validate": 3, "examples": 2, "benchmark": 5, "cases": 2}
MOST_AT_ONCE = 6
# In the benchmark, no one task may take more than this share of the stage.
MOST_FOR_A_TIMING = 0.3


@dataclass
class Outcome:
    name: str
    status: int | None  # None if the time ran out
    output: str = ""
    errors: str = ""


class Runner:
    """Runs commands until a deadline, and logs what they print."""

    def __init__(self, log):
        self.log, self.deadline, self.running = log, 0, set()

    def stop(self):
        self.deadline = 0
        for process in list(self.running):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    def run(self, name, *command, most_seconds=float("inf")):
        start = time.monotonic()
        outcome = Outcome(name, None)
        if start < self.deadline:
            outcome = self.run_for(min(self.deadline - start, most_seconds), name, command)
        ending = "out of time" if outcome.status is None else f"status {outcome.status}"
        head = f"== {name}: {ending}, {time.monotonic() - start:.1f} s\n"
        print(head + outcome.output + outcome.errors, end="", file=self.log, flush=True)
        if outcome.status:
            first = (outcome.errors or outcome.output).partition("\n")[0]
            print(f"{name} failed: {first[:120]}", flush=True)
        return outcome

    def run_for(self, seconds, name, command):
        # In a group of its own, so that its children end with it.
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        self.running.add(process)
        try:
            output, errors = process.communicate(timeout=seconds)
            return Outcome(name, process.returncode, output, errors)
        except subprocess.TimeoutExpired:
            return Outcome(name, None)
        finally:
            self.running.discard(process)
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)

    def run_all(self, commands):
        """Most of the time goes to the driver's compiler, which works on one core."""
        with ThreadPoolExecutor(min(MOST_AT_ONCE, len(processors()))) as pool:
            try:
                return list(pool.map(lambda name: self.run(name, *commands[name]), commands))
            except KeyboardInterrupt:
                self.stop()
                raise


def precisions():
    return ["f32"] if default_device(ROOT).name.endswith("(no f64)") else ["f64", "f32"]


def validate(runner, arguments):
    commands = {each: [SPLC, "validate", f"--precision={each}"] for each in precisions()}
    outcomes = runner.run_all(commands)
    lines = []
    for outcome in outcomes:
        (arguments.out / f"validate-{outcome.name}.txt").write_text(outcome.output + outcome.errors)
        for count in re.findall(r"\d+ of \d+ checks passed", outcome.output):
            lines.append(f"In `{outcome.name}`, {count}.")
    return outcomes, lines


def run_cases(runner, folder, checker):
    files = [path for path in sorted(folder.rglob("*.spl")) if b"-- run" in path.read_bytes()]
    return runner.run_all({str(path.relative_to(folder)): [*checker, path] for path in files}), []


OWN_CHECKER = sys.executable, "-B", ROOT / "tests/support/cases.py"


def examples(runner, _):
    return run_cases(runner, ROOT / "examples", OWN_CHECKER)


def cases(runner, _):
    checker = (ROOT / "checker", SPLC) if (ROOT / "checker").exists() else OWN_CHECKER
    return run_cases(runner, ROOT / "cases", checker)


def benchmark(runner, arguments):
    command = sys.executable, "-B", timings.__file__, arguments.rounds, arguments.seconds
    most, offered = MOST_FOR_A_TIMING * (runner.deadline - time.monotonic()), precisions()
    outcomes = []
    lines = [
        f"Rates are in millions of path-steps a second. Each figure is the median of "
        f"{arguments.rounds} rounds, with their range in brackets."
    ]
    for head, tasks in timings.TABLES.items():
        done = [
            runner.run(task, *command, task, most_seconds=most)
            for task in tasks
            if "f64" in offered or not task.endswith("f64")
            if not arguments.only or task in arguments.only
        ]
        if rows := [outcome.output.strip() for outcome in done if outcome.output]:
            lines += ["", head, "|---" * (head.count("|") - 1) + "|", *rows]
        outcomes += done
    return outcomes, lines


def summary(outcomes):
    sentences = [f"{sum(each.status == 0 for each in outcomes)} of {len(outcomes)} passed."]
    for what, names in {
        "Failed": [each.name for each in outcomes if each.status],
        "Not done in time": [each.name for each in outcomes if each.status is None],
    }.items():
        if names:
            sentences.append(f"**{what}:** {', '.join(f'`{name}`' for name in names)}.")
    return " ".join(sentences)


def find_device(wish):
    """Returns lines that say what was found, or exits."""
    driver.forget(ROOT)
    started = attempt(SPLC, "--version")
    if started.returncode:
        print(f"error: splc does not start here:\n{started.stderr}", end="", file=sys.stderr)
        print("hint: pack it on a system like this one, or an older one", file=sys.stderr)
        sys.exit(3)
    os.environ["SPL_DEVICE"] = wish
    library = driver.register(ROOT) if attempt(SPLC, "devices").returncode else None
    listed = attempt(SPLC, "devices")
    if listed.returncode or default_device(ROOT).kind == "reference":
        tried = f"{library} was registered" if library else f"there is no {driver.LIBRARY} to add"
        print(f"{listed.stderr}error: there is no OpenCL device `{wish}`; {tried}", file=sys.stderr)
        sys.exit(3)
    peer = timings.PEERS.exists() and gpu_name(timings.PEERS)
    version = f"{started.stdout.strip()} {(ROOT / 'revision').read_text()}".strip()
    return [
        f"# {default_device(ROOT).name}",
        "",
        f"Measured with {version} on {time.strftime('%Y-%m-%d')}, with {len(processors())} host "
        f"processors. CUDA's GPU: {peer or 'none'}.",
        *([f"The driver {library} had to be registered."] if library else []),
    ]


def read_arguments():
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    add = parser.add_argument
    add("stages", nargs="*", metavar="STAGE", help=f"of {', '.join(STAGES)}; default: all")
    add("--device", default="gpu", help="as for splc; default: %(default)s")
    add("-o", dest="out", type=Path, default="results", metavar="FOLDER", help="default: results")
    add("--minutes", type=float, default=9, help="when to stop; default: %(default)s")
    add("--rounds", type=int, default=3, help="of each timing; default: %(default)s")
    add("--seconds", type=float, default=0.5, help="of each timed run; default: %(default)s")
    add("--only", action="append", metavar="TASK", help="only this timing, such as 'asian f64'")
    arguments = parser.parse_args()
    tasks = [task for tasks in timings.TABLES.values() for task in tasks]
    known = [name for name in STAGES if name != "cases" or (ROOT / "cases").exists()]
    for given, choices in (arguments.stages, known), (arguments.only or [], tasks):
        for name in set(given) - set(choices):
            parser.error(f"there is no `{name}`; choose from {', '.join(choices)}")
    if not all(0 < each < 1e6 for each in (arguments.minutes, arguments.rounds, arguments.seconds)):
        parser.error("--minutes, --rounds and --seconds must be above 0")
    arguments.stages = [name for name in known if name in (arguments.stages or known)]
    return arguments


def run_stages(runner, arguments, end, report):
    """The report is written after each, in case the machine is lost."""
    is_right = True
    for place, name in enumerate(arguments.stages):
        start = time.monotonic()
        share = STAGES[name] / sum(STAGES[later] for later in arguments.stages[place:])
        runner.deadline = start + share * (end - start)
        stage = {"validate": validate, "examples": examples, "benchmark": benchmark, "cases": cases}
        outcomes, lines = stage[name](runner, arguments)
        is_right &= all(outcome.status == 0 for outcome in outcomes)
        head = [f"## {name}", "", f"{summary(outcomes)} It took {time.monotonic() - start:.0f} s."]
        report += ["", *head, *lines]
        print("", *head, *lines, sep="\n", flush=True)
        (arguments.out / "report.md").write_text("\n".join(report) + "\n", encoding="utf-8")
    return is_right


def main():
    start = time.monotonic()
    arguments = read_arguments()
    report = find_device(arguments.device)
    print(*report, sep="\n", flush=True)
    arguments.out.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        (arguments.out / "log.txt").open("w", encoding="utf-8") as log,
    ):
        os.environ.update(SPLC=str(SPLC), TMPDIR=scratch)
        is_right = run_stages(Runner(log), arguments, start + 60 * arguments.minutes, report)
        for path in Path(scratch).glob("spl-build-*.log"):
            print(f"== {path}\n{path.read_text(errors='replace')}", file=log)
    print(f"\nthe report and the log are in {arguments.out}")
    return 0 if is_right else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"error: {error}")
