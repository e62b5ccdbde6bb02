"""The two commands of docs/gpu.md, on the CPU device, from a copy outside the checkout."""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
import unittest
from pathlib import Path

from splc import HANG_SECONDS, ROOT, SKIPPED, SPLC, exit_without_device, faulty

POCL = Path("/etc/OpenCL/vendors/pocl.icd")
CASE = "-- run: --device reference\n-- expect: value {}\nmain = uniform\n"
# It stands in for the CUDA pricers, and claims a million path-steps a second.
PEER = """#!{python}
import json, sys
if len(sys.argv) > 1:
    paths, steps = map(int, sys.argv[4:6])
    print(json.dumps(dict(paths=paths, steps=steps, seconds=dict(run=paths * steps / 1e6),
                          outputs=[dict(mean={mean}, stddev=0.148567)])))
else:
    print("a card")
"""
ONE_TIMING = "benchmark", "--only=asian f64", "--rounds=1", "--seconds=0.1"


def command(*words, cwd, env=None):
    """Without the variables that lead to the checkout."""
    bare = {name: value for name, value in os.environ.items() if name not in ("SPLC", "PYTHONPATH")}
    return subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env=bare | (env or {}),
        capture_output=True,
        text=True,
        timeout=HANG_SECONDS,
    )


def pack(folder, *options):
    script = ROOT / "tests/gpu/pack.py"
    words = sys.executable, "-B", script, Path(SPLC).parent, "--no-cuda", "-o", "it.tar.gz"
    return command(*words, *options, cwd=folder)


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(suffix=" it's")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        for name in "cases", "nothing", "nvidia":
            (cls.folder / name).mkdir()
        (cls.folder / "cases/right.spl").write_text(CASE.format(0.5))
        (cls.folder / "cases/wrong.spl").write_text(CASE.format(0.6))
        pack(cls.folder, "--cases", "cases").check_returncode()
        command("tar", "xzf", "it.tar.gz", cwd=cls.folder).check_returncode()
        cls.no_driver = {"OCL_ICD_VENDORS": str(cls.folder / "nothing")}

    def run_package(self, status, *words, env=None):
        done = command("spl-gpu/run", "--device=cpu", *words, cwd=self.folder, env=env)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status > 1 else (self.folder / "results/report.md").read_text()

    def test_it_has_every_library_but_the_c_library(self):
        with tarfile.open(self.folder / "it.tar.gz") as tar:
            names = {Path(name).name.split(".so")[0] for name in tar.getnames()}
        self.assertLessEqual({"libOpenCL", "libedit", "libcsv", "libtinfo"}, names)
        self.assertNotIn("libc", names)

    def test_a_timing_makes_a_row_of_the_table(self):
        report = self.run_package(0, *ONE_TIMING)
        self.assertRegex(report, r"\| `asian` \| f64 \| [\d,]+ \| [\d.,]+ \(.*\) \| not packed \|")

    def test_on_a_gpu_a_peer_is_timed_only_if_it_is_right(self):
        peer = self.folder / "spl-gpu/bin/cuda_peers"
        self.addCleanup(peer.unlink)

        def cells(status, mean):
            peer.write_text(PEER.format(python=sys.executable, mean=mean))
            peer.chmod(0o755)
            env = faulty("pose-as-gpu")
            report = self.run_package(status, *ONE_TIMING, "--device=gpu", env=env)
            return re.search(r"(?m)^\| `asian` \| f64 \| \S+ \| (.*) \|$", report)[1].split(" | ")

        own, other, ratio = cells(0, 0.08246)
        self.assertEqual((other, ratio), ("1.00 (1.00 to 1.00)", own))
        own, other, ratio = cells(1, 0.1)
        self.assertEqual((own[0].isdigit(), other, ratio), (True, "failed", ""))

    def test_a_wrong_price_fails_the_run_and_is_named(self):
        self.assertIn("1 of 2 passed. **Failed:** `wrong.spl`.", self.run_package(1, "cases"))
        self.assertIn("wrong.spl:1: ", (self.folder / "results/log.txt").read_text())

    def test_what_the_time_does_not_allow_is_reported_as_not_done(self):
        start = time.monotonic()
        report = self.run_package(1, "--minutes=0.03")
        self.assertLess(time.monotonic() - start, 60)
        self.assertRegex(report, r"## validate\s+0 of 2 passed. \*\*Not done in time:\*\* `f64`")
        self.assertRegex(report, r"(?s)## examples.*`asian.spl`.*## benchmark.*## cases")

    def test_a_driver_that_is_there_but_not_registered_is_found(self):
        library = POCL.read_text().strip()
        found = command("sh", "-c", f"cc -print-file-name={library}", cwd=self.folder).stdout
        (self.folder / "nvidia/libnvidia-opencl.so.1").symlink_to(found.strip())
        env = self.no_driver | {"LD_LIBRARY_PATH": str(self.folder / "nvidia")}
        self.assertIn("had to be registered", self.run_package(1, "cases", env=env))
        devices = command("spl-gpu/splc", "devices", cwd=self.folder, env=self.no_driver)
        self.assertRegex(devices.stdout, "^0  cpu")

    def test_without_the_device_nothing_stands_in(self):
        self.assertIn("no OpenCL device `cpu`", self.run_package(3, env=self.no_driver))
        self.assertIn("no OpenCL device `reference`", self.run_package(3, "--device=reference"))

    def test_a_slip_is_refused(self):
        self.assertIn("there is no `bench`", self.run_package(2, "bench"))
        self.assertIn("no .spl file", pack(self.folder, "--cases", "nothing").stderr)


if __name__ == "__main__":
    exit_without_device()
    if not POCL.exists():
        print("PoCL is not installed")
        sys.exit(SKIPPED)
    unittest.main()
