"""Loads the library, and asks what it offers."""

import contextlib
import ctypes
from typing import NamedTuple

# The module takes OpenCL's functions from the process. With no loader, it finds no device.
with contextlib.suppress(OSError):
    ctypes.CDLL("libOpenCL.so.1", ctypes.RTLD_GLOBAL)

from . import _native as native  # noqa: E402

__all__ = ["Device", "devices", "native", "options", "version"]

version = native.version


class Device(NamedTuple):
    """Its name, or its place in `devices()`, is a value for the option `device`."""

    name: str
    kind: str
    is_default: bool


def devices() -> list[Device]:
    """The devices of this machine. The last is the interpreter."""
    return [Device(*each) for each in native.devices()]


def options() -> dict[str, str]:
    """What each option of an entry does."""
    return {
        name.replace("-", "_"): f"{text} (default: {default})"
        for name, text, default in native.options()
    }
