"""Checked source text."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import books
from .entry import Entry
from .errors import quietly
from .jobs import Pool
from .library import native


class Program:
    """Make one with `load` or `compile`. It never changes."""

    def __init__(self, name: str, source: str | None, is_expression: bool = False) -> None:
        self._handle = native.compile(os.fsencode(name), source, is_expression)
        self._pools: dict[tuple[str | None, ...], Pool] = {}
        if source is None:
            source = Path(name).read_bytes().decode(errors="replace")
        self.source = source
        # Imports start from the file's folder, wherever a worker runs.
        self._saved = os.path.abspath(name), source, is_expression

    @functools.cached_property
    def definitions(self) -> dict[str, str]:
        """The type of each name that it defines or imports."""
        return dict(native.definitions(self._handle))

    def entry(self, name: str | None = None, /, **options: Any) -> Entry:
        """The definition of that name, or `main`, with the options of `Entry.with_options`."""
        return Entry(self, name, options)

    def batch(
        self, book: Any, entry_column: str, options: Mapping[str, Any] = {}, /, **arguments: Any
    ) -> Any:
        """Prices a mixed book: each row runs the entry that its cell in `entry_column` names.

        Each entry takes those of the arguments and Greeks that it has parameters for.
        """
        return books.price_mixed(self, book, entry_column, options, arguments)

    def _pool(self, entry: str | None, device: str | None, greeks: str | None) -> Pool:
        """A job that changed its Greeks would compile again."""
        key = entry, device, greeks
        return self._pools.get(key) or self._pools.setdefault(
            key, Pool(self._handle, entry, device)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, self._saved

    def __repr__(self) -> str:
        return "\n".join(f"{name} :: {kind}" for name, kind in self.definitions.items())


@functools.lru_cache(maxsize=16)
def _restore(name: str, source: str, is_expression: bool) -> Program:
    """A worker gets the same program with each task, and should build its kernels once."""
    with quietly():
        return Program(name, source, is_expression)


def load(path: str | os.PathLike[str]) -> Program:
    """Reads and checks a file."""
    return Program(os.fspath(path), None)


def compile(text: str, name: str = "<string>") -> Program:
    """Checks a text. `name` stands for its path, in messages and for imports."""
    return Program(name, text)


def expression(text: str, /, **options: Any) -> Entry:
    """The entry that one expression makes, as in `splc eval`."""
    return Program("<expression>", text, True).entry(**options)
