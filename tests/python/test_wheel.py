"""pip builds the package from an sdist, and it works outside the checkout, without OpenCL."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from splc import ROOT

USE = """
import warnings, importlib.metadata, splrt
with warnings.catch_warnings(record=True) as notes:
    print(round(splrt.expression("uniform", device="best", paths=1e5)().mean, 2), notes[0].message)
print(*(point.name for point in importlib.metadata.distribution("splrt").entry_points))
"""


def run(*command, cwd, **variables):
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=plain | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make_sdist(folder):
    """Of the files as they are, which may not be committed."""
    source = folder / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".git", "build", "build-*", ".*cache")
    )
    for words in "init", "add --all", "commit --no-gpg-sign --message=Release":
        run(
            "git", "-c", "user.name=SPL", "-c", "user.email=spl@invalid", *words.split(), cwd=source
        )
    run(sys.executable, "-c", f"import mesonpy; mesonpy.build_sdist({str(folder)!r})", cwd=source)
    shutil.rmtree(source)
    (sdist,) = folder.glob("splrt-*.tar.gz")
    return sdist


class Wheel(unittest.TestCase):
    def test_it_installs_and_prices_with_no_loader(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        site = folder / "site"
        pip = [sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-deps"]
        quick = "--config-settings=setup-args=-Doptimization=0"
        run(*pip, "--no-index", "--no-cache-dir", quick, "-t", site, make_sdist(folder), cwd=folder)
        self.assertEqual({path.name.split("-")[0] for path in site.iterdir()}, {"splrt"})

        # A file that cannot be loaded hides the machine's own.
        (folder / "libOpenCL.so.1").write_text("not a library, " * 10)
        variables = {"PYTHONPATH": str(site), "LD_LIBRARY_PATH": str(folder)}
        printed = run(sys.executable, "-c", USE, cwd=folder, **variables)
        self.assertRegex(printed, r"(?s)^0\.5 note: there is no OpenCL.*pocl-opencl-icd`\nspl\n$")


if __name__ == "__main__":
    unittest.main()
