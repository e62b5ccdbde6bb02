"""A definition that can be run."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import books, notebook
from .arguments import argument, option_text
from .cells import reals
from .errors import ArgumentError
from .library import native
from .result import Result
from .samples import Samples

if TYPE_CHECKING:
    from .program import Program

T = TypeVar("T")


class Entry:
    """A definition with its options. Call it with its arguments, by name or in order.

    It never changes, so threads may share it, and it can be pickled.
    """

    def __init__(self, program: Program, name: str | None, options: Mapping[str, Any]) -> None:
        self.program = program
        self.options = {key: value for key, value in options.items() if value is not None}
        self._asked_name = name
        self._progress: Callable[[int, int], object] | None = self.options.get("progress")
        self._texts = {
            key.replace("_", "-"): option_text(value)
            for key, value in self.options.items()
            if key != "progress"
        }
        device = self._texts.pop("device", None)
        self._pool = program._pool(name, device, self._texts.get("greeks"))
        job = self._pool.take()
        job.configure(self._texts)
        self._pool.idle.append(job)
        self.name, self.parameters = self._pool.entry, tuple(self._pool.parameters)

    def with_options(self, **options: Any) -> Entry:
        """A copy with more options. None restores an option's default.

        They are those of `splc`, with `_` for `-`, which `splrt.options()` lists. There are also
        `device`, and `progress`: a function of the work done and the work in all.
        """
        return Entry(self.program, self._asked_name, self.options | options)

    def __call__(self, /, *in_order: Any, **arguments: Any) -> Result:
        """Runs it once."""
        if in_order:
            arguments = self._name_them(in_order, arguments)
        return Result(self._run(native.run, arguments))

    def batch(self, book: Any, /, **arguments: Any) -> Any:
        """Runs it for each row of a DataFrame, or of a dict of arrays, and gives one of the same.

        A column supplies the parameter of its name, and `arguments` the others. The result has the
        book's columns, those of the outputs, and `error`, which says why a row failed.
        """
        return books.price(self, book, arguments, may_have_totals=True)

    def ladder(self, rungs: Mapping[str, Iterable[Any]], /, **arguments: Any) -> Any:
        """A batch over every combination of the rungs: a DataFrame, if pandas is installed."""
        if strays := [name for name in rungs if name not in self.parameters]:
            raise ArgumentError(f"error: `{self.name}` has no parameter `{strays[0]}`")
        if any(isinstance(each, str) or not isinstance(each, Iterable) for each in rungs.values()):
            raise ArgumentError("error: a ladder needs a list of values for each parameter")
        rows = list(itertools.product(*rungs.values()))
        book = {name: [row[i] for row in rows] for i, name in enumerate(rungs)}
        return books.price(self, books.as_frame(book), arguments, may_have_totals=False)

    def sample(self, paths: int, times: Any = (), /, **arguments: Any) -> Samples:
        """Each output of a run's first paths. A trace is read at `times`.

        Those may be given by name too, unless the entry has a parameter `times`.
        """
        if "times" not in self.parameters:
            times = arguments.pop("times", times)
        read_at = reals("times", times).ravel()
        taken = self._run(native.sample, arguments, read_at, operator.index(paths))
        return Samples.of(read_at, *taken)

    def _name_them(self, in_order: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        free = [name for name in self.parameters if name not in named]
        if len(in_order) > len(free):
            raise ArgumentError(f"error: there are too many arguments for `{self!r}`")
        return dict(zip(free, in_order, strict=False)) | named

    def _date_uses(self, arguments: Mapping[str, Any], columns: Iterable[str]) -> dict[str, int]:
        """Of each parameter, given those arguments."""
        uses = dict(zip(self.parameters, self._pool.date_uses, strict=True))
        if not any(uses[name] for name in columns):
            return uses
        # A job from the pool would still have the arguments of its last run.
        job = self._pool.fresh()
        for name in filter(uses.get, arguments):
            native.set_argument(job.handle, name, argument(name, arguments[name]))
        return dict(zip(self.parameters, native.date_uses(job.handle), strict=True))

    def _price(self, columns: Mapping[str, Any], arguments: Mapping[str, Any]) -> books.Priced:
        priced = books.Priced(*self._run(native.run_batch, arguments, columns=columns))
        if not priced.pieces:
            # Outputs can be listed only once each vector has a length.
            vectors = {name: [0] for name, cells in columns.items() if len(cells) > 1}
            outputs, greeks, is_random = self._run(
                lambda job, _: native.quantities(job),
                {**arguments, **vectors},
                columns={name: cells for name, cells in columns.items() if name not in vectors},
            )
            errors = ["_error"] if self._texts.get("method") == "pde" else ["_stddev", "_stderr"]
            own, of_greeks = (errors, [errors[-1], "_method"]) if is_random else ([], ["_method"])
            endings = ["", *own, *(f"/{g}{end}" for g in greeks for end in ["", *of_greeks])]
            priced.quantities = [output + ending for output in outputs for ending in endings]
        return priced

    def _run(
        self,
        call: Callable[..., T],
        arguments: Mapping[str, Any],
        *more: object,
        columns: Mapping[str, Any] = {},
    ) -> T:
        # A job keeps its arguments, which would stand in for any that are missing.
        is_whole = len(arguments) + len(columns) == len(self.parameters)
        job = self._pool.take() if is_whole else self._pool.fresh()
        bar = None if self._progress else notebook.progress_bar()
        try:
            job.configure(self._texts)
            for name, value in arguments.items():
                native.set_argument(job.handle, name, argument(name, value))
            for name, cells in columns.items():
                native.set_column(job.handle, name, *cells)
            return call(job.handle, self._progress or bar, *more)
        finally:
            if is_whole:
                self._pool.idle.append(job)
            if bar:
                bar.close()

    def _fingerprint(self) -> int:
        return native.fingerprint(native.new_job(self.program._handle, self._asked_name, None))

    def __reduce__(self) -> tuple[Any, ...]:
        options = {key: value for key, value in self.options.items() if key != "progress"}
        return _restore, (self.program, self._asked_name, options, self._fingerprint())

    def __repr__(self) -> str:
        return " ".join([self.name, *self.parameters])


def _restore(
    program: Program, name: str | None, options: dict[str, Any], fingerprint: int
) -> Entry:
    entry = Entry(program, name, options)
    if entry._fingerprint() != fingerprint:
        raise ArgumentError(
            f"error: `{entry.name}` was pickled with other imported files, or by another release"
            "\nhint: load the program again"
        )
    return entry
