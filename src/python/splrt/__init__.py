"""Price distributions and stochastic processes with SPL.

>>> call = compile("main k = fmap (\\\\s -> max 0 (s 1 - k)) (underlying 100 0 20%)").entry()
>>> round(call(k=100).mean)
8
"""

from .calibration import Fit, calibrate
from .entry import Entry
from .errors import (
    ArgumentError,
    DeviceError,
    Error,
    FileError,
    Note,
    NoValueError,
    ProgramError,
    SplWarning,
)
from .library import Device, devices, options
from .library import version as __version__
from .notebook import load_ipython_extension
from .program import Program, compile, expression, load
from .result import Estimate, Result
from .samples import Samples

__all__ = [
    "ArgumentError",
    "Device",
    "DeviceError",
    "Entry",
    "Error",
    "Estimate",
    "FileError",
    "Fit",
    "NoValueError",
    "Note",
    "Program",
    "ProgramError",
    "Result",
    "Samples",
    "SplWarning",
    "__version__",
    "calibrate",
    "compile",
    "devices",
    "expression",
    "load",
    "load_ipython_extension",
    "options",
]
