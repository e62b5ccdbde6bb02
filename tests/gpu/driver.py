"""Makes NVIDIA's OpenCL driver known to the packed splc. A container often has its library, but not
the file that registers it. Nothing outside the package is changed."""

import os
import re
import shlex
import shutil
from pathlib import Path

from measure import attempt

LIBRARY = "libnvidia-opencl.so.1"
USUAL_FOLDERS = "/usr/local/nvidia/lib64", "/usr/local/nvidia/lib", "/usr/lib64"


def find_library():
    ldconfig = shutil.which("ldconfig") or shutil.which("ldconfig", path="/sbin:/usr/sbin")
    known = attempt(ldconfig, "-p").stdout if ldconfig else ""
    paths = [
        *(
            Path(folder, LIBRARY)
            for folder in os.getenv("LD_LIBRARY_PATH", "").split(":")
            if folder
        ),
        *map(Path, re.findall(rf"{re.escape(LIBRARY)} .*64.* => (.*)", known)),
        *(Path(folder, LIBRARY) for folder in USUAL_FOLDERS),
        *Path("/usr/lib").glob(f"*-linux-gnu/{LIBRARY}"),
    ]
    return next((path.resolve() for path in paths if path.exists()), None)


def forget(package):
    """The package may have come from another machine."""
    (package / "environment").unlink(missing_ok=True)


def register(package):
    """Returns the library's path, or None if the machine lacks it."""
    library = find_library()
    if not library:
        return None
    vendors = package / "vendors"
    vendors.mkdir(exist_ok=True)
    (vendors / "nvidia.icd").write_text(f"{library}\n")
    # The driver loads its compiler from beside itself, and the CUDA pricers load libcuda.
    folder = str(library.parent)
    (package / "environment").write_text(
        'export OCL_ICD_VENDORS="$here/vendors/"\n'
        f'LD_LIBRARY_PATH="${{LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}}"{shlex.quote(folder)}\n'
    )
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, [os.getenv("LD_LIBRARY_PATH"), folder]))
    return library
