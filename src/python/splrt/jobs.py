"""Jobs that wait to be used again, with all that they have compiled."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from .library import native

if TYPE_CHECKING:
    from . import _native


class Job:
    """It is for one call at a time."""

    def __init__(self, program: _native.Program, entry: str | None, device: str | None) -> None:
        self.handle = native.new_job(program, entry, device)
        self._options: dict[str, str] = {}

    def configure(self, options: Mapping[str, str]) -> None:
        """Gives it these options and no others."""
        if options == self._options:
            return
        # Some options add to what they have, so each is first cleared.
        for name in [name for name, text in self._options.items() if options.get(name) != text]:
            native.set_option(self.handle, name, None)
            del self._options[name]
        for name, text in options.items():
            if name not in self._options:
                native.set_option(self.handle, name, text)
                self._options[name] = text


class Pool:
    """Each thread takes a job of its own, so none waits for another."""

    def __init__(self, program: _native.Program, entry: str | None, device: str | None) -> None:
        self._recipe = program, entry, device
        # A job's arguments would show in the types of its parameters, so this asks a new one.
        self.idle = [self.fresh()]
        self.entry, parameters = native.describe(self.idle[0].handle)
        self.parameters = dict(parameters)
        self.date_uses = native.date_uses(self.idle[0].handle)

    def fresh(self) -> Job:
        """One that has no arguments."""
        return Job(*self._recipe)

    def take(self) -> Job:
        """Put it back in `idle` afterwards."""
        try:
            return self.idle.pop()
        except IndexError:
            return self.fresh()
