"""The scalar kernels' registers and spills on an NVIDIA GPU, from compiling them without one."""

import re
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

from measure import SkippedError, output_of

MODELS = ["asian", "european", "heston", "note", "basket", "libor"]
LIBCLC = Path("/usr/lib/clc/nvptx64--nvidiacl.bc")
CLANG = ["clang", "-x", "cl", "-cl-std=CL1.2", "-target", "nvptx64-nvidia-nvcl", "-O3", "-w", "-S"]
CLANG += ["-DWARP=32"]
ARCHITECTURE = "sm_90"


def compile_for_gpu(kernel, folder):
    """Returns the report of ptxas."""
    source, ptx = Path(folder, "kernel.cl"), Path(folder, "kernel.ptx")
    source.write_text(kernel, encoding="utf-8")
    library = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC]
    output_of(*CLANG, "-Xclang", "-finclude-default-header", *library, source, "-o", ptx)
    assemble = f"ptxas -v -arch={ARCHITECTURE} '{ptx}' -o '{folder}/kernel.cubin' 2>&1"
    return output_of("sh", "-c", assemble)


def study(build, _rounds):
    if not (shutil.which("clang") and shutil.which("ptxas") and LIBCLC.exists()):
        raise SkippedError("it needs clang, libclc and NVIDIA's ptxas")
    print(f"each kernel at one lane, through clang and ptxas for {ARCHITECTURE}")
    print(f"  {'':<9}{'registers':>10}{'bytes spilled':>15}{'bytes of arrays':>17}")
    for name in MODELS:
        splc, _, *words = import_module(f"workloads.{name}").MODEL.splc(build, 1, "--lanes=1")
        with tempfile.TemporaryDirectory() as folder:
            report = compile_for_gpu(output_of(splc, "emit", *words), folder)
        registers, spilled, stack = (
            max(map(int, re.findall(rf"(\d+) {what}", report)))
            for what in ("registers", "bytes spill stores", "bytes stack frame")
        )
        print(f"  {name:<9}{registers:>10}{spilled:>15}{stack:>17}")
