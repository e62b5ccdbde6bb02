"""The library's diagnostics, as exceptions and warnings."""

import contextlib
import contextvars
import os
import sys
import warnings
from collections.abc import Iterator


class Error(Exception):
    """Any fault. Its text is what `splc` would print, and `code` is a stable word for its kind."""

    code = ""


class ProgramError(Error):
    """The source is wrong, or exceeds a limit."""


class FileError(Error):
    """A program's file cannot be read."""


class ArgumentError(Error):
    """An entry's name, an argument or an option is wrong or missing."""


class NoValueError(Error):
    """Some path's output is NaN or infinite."""


class DeviceError(Error):
    """No device matches, or OpenCL failed."""


class SplWarning(UserWarning):
    """A result may not be what it seems."""


class Note(SplWarning):
    """Something worth knowing about a sound result."""


# By spl_status.
_ERRORS = {
    1: ProgramError,
    2: ProgramError,
    3: FileError,
    4: ArgumentError,
    5: NoValueError,
    6: DeviceError,
}
_ERROR, _NOTE = 0, 2
_AFTER_FORK = '\nhint: start workers with `multiprocessing.get_context("spawn")`'

_withheld = contextvars.ContextVar[list[tuple[str, type[SplWarning]]] | None](
    "withheld", default=None
)


@contextlib.contextmanager
def quietly() -> Iterator[list[tuple[str, type[SplWarning]]]]:
    """Collects this thread's warnings, for runs whose results the user never sees."""
    withheld: list[tuple[str, type[SplWarning]]] = []
    token = _withheld.set(withheld)
    try:
        yield withheld
    finally:
        _withheld.reset(token)


def warn(text: str, category: type[SplWarning] = SplWarning) -> None:
    """Warns at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    if (withheld := _withheld.get()) is None:
        warnings.warn(text, category, stacklevel=level)
    else:
        withheld.append((text, category))


def report(status: int, summary: str, diagnostics: list[tuple[int, str, str]]) -> None:
    """The native module calls this with each diagnostic's severity, code and text."""
    for severity, _, text in diagnostics:
        if severity != _ERROR:
            warn(text.rstrip(), Note if severity == _NOTE else SplWarning)
    if status:
        faults = [(code, text) for severity, code, text in diagnostics if severity == _ERROR]
        text = "".join(text for _, text in faults).rstrip() or summary
        kind = _ERRORS.get(status, Error)
        error = kind(text + _AFTER_FORK * (kind is DeviceError and "after fork" in text))
        error.code = faults[0][0] if faults else ""
        raise error
