"""Packs what a bare machine needs to check SPL on its GPU. docs/gpu.md has the steps."""

import argparse
import re
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "bench"))

import cuda
from measure import ROOT, BenchmarkError, attempt, output_of

TOP = "spl-gpu"
SOURCES = """LICENSE rng/sobol/LICENSE examples/*.spl examples/*.csv tests/support/*.py
    tests/bench/*.py tests/bench/programs/* tests/bench/workloads/*.py tests/gpu/cuda.py
    tests/gpu/driver.py tests/gpu/run.py tests/gpu/timings.py"""
# The driver's own libraries are built against the machine's C library, so that must be the one.
C_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread)\.so")
SCRIPTS = {
    # Only splc sees the packed libraries. `run` writes `environment` if it registers a driver.
    "splc": """[ ! -f "$here/environment" ] || . "$here/environment"
export LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$here/bin/splc" "$@"
""",
    "run": 'exec python3 -B "$here/tests/gpu/run.py" "$@"\n',
}


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def add_splc(folder, splc):
    copy(splc, folder / "bin/splc")
    for name, path in re.findall(r"(\S+) => (/.*) \(", output_of("ldd", splc)):
        if not C_LIBRARY.match(name):
            copy(path, folder / "lib" / name)
    for name, body in SCRIPTS.items():
        (folder / name).write_text(f'#!/bin/sh\nhere=$(cd "$(dirname "$0")" && pwd)\n{body}')
        (folder / name).chmod(0o755)


def revision():
    if not shutil.which("git"):
        return ""
    return attempt("git", "-C", ROOT, "describe", "--always", "--dirty").stdout


def fill(folder, arguments):
    add_splc(folder, arguments.build / "splc")
    for pattern in SOURCES.split():
        for path in ROOT.glob(pattern):
            copy(path, folder / path.relative_to(ROOT))
    (folder / "revision").write_text(revision())
    if arguments.cases:
        shutil.copytree(arguments.cases, folder / "cases")
    if arguments.checker:
        copy(arguments.checker, folder / "checker")
        (folder / "checker").chmod(0o755)
    if not arguments.no_cuda:
        cuda.build(folder / "bin/cuda_peers")


def read_arguments():
    parser = argparse.ArgumentParser(prog="./dev pack", description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help=argparse.SUPPRESS)
    add("-o", dest="archive", type=Path, metavar="FILE", help=f"default: BUILD/{TOP}.tar.gz")
    add("--cases", type=Path, metavar="FOLDER", help="more programs to run, with expectations")
    add("--checker", type=Path, metavar="SCRIPT", help="judges each case, as SCRIPT SPLC FILE")
    add("--no-cuda", action="store_true", help="leave out the CUDA pricers, which need nvcc")
    arguments = parser.parse_args()
    if arguments.cases and not any(arguments.cases.rglob("*.spl")):
        parser.error(f"--cases: there is no .spl file in {arguments.cases}")
    if arguments.checker and not (arguments.cases and arguments.checker.is_file()):
        parser.error("--checker needs a file, and --cases")
    if not arguments.no_cuda and not cuda.find_nvcc():
        parser.error("the CUDA pricers need nvcc; install the CUDA toolkit, or give --no-cuda")
    return arguments


def without_owner(member):
    """Unpacked by root, the files would otherwise belong to the packer's number."""
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def main():
    arguments = read_arguments()
    archive = arguments.archive or arguments.build / f"{TOP}.tar.gz"
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        folder, packed = Path(scratch) / TOP, Path(scratch) / "packed"
        fill(folder, arguments)
        with tarfile.open(packed, "w:gz") as tar:
            tar.add(folder, TOP, filter=without_owner)
        packed.replace(archive)
    print(f"wrote {archive}, of {archive.stat().st_size / 2**20:.1f} MiB")
    print(f"on the GPU machine, run: tar xzf {archive.name} && {TOP}/run")


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
