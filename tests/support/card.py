"""Runs splc with mock_gpu.c in front of the driver."""

import os
from collections import namedtuple

from splc import SplcTest

Launch = namedtuple("Launch", "items group paths scratch_bytes")


class MockTest(SplcTest):
    def mock(self, **variables):
        """Each keyword sets the variable MOCK_ with that name."""
        self.log = self.folder / "log"
        self.log.write_text("")
        settings = {f"MOCK_{name}": str(value) for name, value in variables.items()}
        # Meson has malloc write to all that it gives, which here is gigabytes.
        settings["MALLOC_PERTURB_"] = "0"
        return {"LD_PRELOAD": os.environ["MOCK_GPU"], "MOCK_LOG": str(self.log), **settings}

    def events(self):
        return [line.split() for line in self.log.read_text().splitlines()]

    def launches(self, paths):
        """Those that simulate rows of so many paths."""
        found = [Launch(*map(int, rest)) for kind, *rest in self.events() if kind == "estimate"]
        return [launch for launch in found if launch.paths == paths]

    def bytes_read(self):
        return sum(int(event[1]) for event in self.events() if event[0] == "read")
