"""Starts ranks on this machine, which talk through shared memory alone."""

import os
import subprocess

from splc import HANG_SECONDS, SPLC

LOCAL_ONLY = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


def options_for(count):
    """Only Open MPI needs leave to put more ranks on the machine than it has cores."""
    version = subprocess.run(["mpirun", "--version"], capture_output=True, text=True).stdout
    if "Open MPI" in version:
        return ["--oversubscribe", "--bind-to", "none", "--host", f"localhost:{count}"]
    return ["-launcher", "fork", "-hosts", "localhost", "-localhost", "localhost"]


def mpirun(commands, cwd, env=None):
    """`commands` holds splc's words for each rank."""
    ranks = [word for words in commands for word in (":", "-n", "1", SPLC, *words, "--mpi")]
    return subprocess.run(
        ["mpirun", *options_for(len(commands)), *ranks[1:]],
        cwd=cwd,
        env=os.environ | LOCAL_ONLY | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=HANG_SECONDS,
    )
