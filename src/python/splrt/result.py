"""What a run found. It comes from the library's figures, so a new statistic needs no code."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import names, plots, tables
from .errors import ArgumentError
from .library import native

if TYPE_CHECKING:
    import pandas

    from . import _native

_HEADINGS = "", "value", "error", "stddev", ""


def _stack(parts: Sequence[Any], shape: tuple[int, ...]) -> Any:
    """The figures of a vector's elements, as arrays of its shape."""
    if isinstance(parts[0], dict):
        return {key: _stack([part[key] for part in parts], shape) for key in parts[0]}
    if isinstance(parts[0], tuple):
        return tuple(_stack(each, shape) for each in zip(*parts, strict=True))
    return np.array(parts).reshape(shape + np.shape(parts[0]))


class Estimates(Mapping[str, "Estimate"]):
    """By name. A vector's name gives arrays, and `name[i]` gives one element."""

    def __init__(self, figures: Mapping[str, dict[str, Any]]) -> None:
        self._figures = figures

    @functools.cached_property
    def _arrays(self) -> dict[str, tuple[list[int], tuple[int, ...]]]:
        return names.arrays(self._figures)

    def __getitem__(self, name: str) -> Estimate:
        if name in self._figures:
            return Estimate(name, self._figures[name])
        if name not in self._arrays:
            raise KeyError(f"there is no `{name}`, but only: {', '.join(self) or 'nothing'}")
        places, shape = self._arrays[name]
        parts = list(self._figures.values())
        return Estimate(name, _stack([parts[place] for place in places], shape))

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return repr(dict(self))


class Estimate:
    """One output, Greek or quantile. For a vector, each figure is an array.

    Every key of `splc`'s JSON is an attribute too, such as `method`, `lower_bound` or `bias`.
    """

    def __init__(self, name: str, figures: dict[str, Any]) -> None:
        self.name, self._figures = name, figures

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._figures:
            raise AttributeError(f"this estimate has no `{key}`")
        figure = self._figures[key]
        return Estimate(f"{self.name} {key}", figure) if isinstance(figure, dict) else figure

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._figures]

    @property
    def mean(self) -> Any:
        """The estimate itself."""
        return self._figures["mean"]

    @property
    def stderr(self) -> Any:
        """The standard error to rely on, which is widened for a heavy tail."""
        return self._figures.get("widened_stderr", self._figures["stderr"])

    @property
    def error(self) -> Any:
        """The error of the mesh under finite differences, and otherwise `stderr`."""
        error = self._figures.get("error")
        return self.stderr if error is None else error

    @property
    def stddev(self) -> Any:
        """The spread of one path's output."""
        return self._figures["stddev"]

    @property
    def is_formula(self) -> bool:
        """Whether it came from neither paths nor a mesh."""
        return "interval" not in self._figures and "error" not in self._figures

    @property
    def interval(self) -> tuple[Any, Any]:
        """The ends of the 95% interval. Without paths, they lie `error` from the mean."""
        if "interval" not in self._figures:
            return self.mean - self.error, self.mean + self.error
        low, high = self._figures["interval"]
        return low, high

    @property
    def greeks(self) -> Estimates:
        """By parameter. If that and the output are vectors, the parameter's axis is first."""
        return Estimates(self._figures.get("greeks", {}))

    @property
    def quantiles(self) -> dict[float, Estimate]:
        """By level. Each has a `value`, an `interval`, a `tail_mean` and a `tail_interval`."""
        levels = self._figures.get("quantiles", {})
        return {p: Estimate(f"{self.name} at {p}", figures) for p, figures in levels.items()}

    def plot(self, x: Any = None, ax: Any = None) -> Any:
        """Draws a vector's means against `x`, within their intervals."""
        return plots.profile(ax, x, self.name, np.atleast_1d(self.mean), *self.interval)

    def _rows(self) -> Iterator[tuple[str, ...]]:
        figures = self._figures
        spread = f"{figures['stddev']:.4g}" if figures.get("stddev") else ""
        remark = "a lower bound" if figures.get("lower_bound") else figures.get("explained_by", "")
        yield self.name, *tables.rounded(self.mean, self.error), spread, remark
        for key, part in figures.items():
            if isinstance(part, dict) and "mean" in part and key != "greeks":
                yield from Estimate(f"{self.name} {key}", part)._rows()
        for name, part in figures.get("greeks", {}).items():
            yield from Estimate(f"{self.name}/{name}", part)._rows()
        for each in self.quantiles.values():
            low, high = each.interval
            error = (high - low) / 3.92 if math.isfinite(high - low) else math.nan
            yield each.name, *tables.rounded(each.value, error), "", ""

    def __repr__(self) -> str:
        if "mean" not in self._figures or np.ndim(self.mean):
            return f"{self.name}: {self._figures.get('mean', self._figures)}"
        return tables.as_text([_HEADINGS, *self._rows()])


class Result(Mapping[str, Estimate]):
    """The estimate of each output, by name.

    With one output, its figures are also the result's own: `mean`, `stderr`, `greeks` and so on. So
    are the keys of the whole run in `splc`'s JSON, such as `paths`, `device` and `filter`.
    """

    def __init__(self, handle: _native.Result) -> None:
        self._handle = handle

    @functools.cached_property
    def _read(self) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
        """The run's figures, and each output's, nested as in JSON."""
        outputs: dict[int, dict[str, Any]] = {}
        place: dict[Any, Any] = {}
        last = None
        for output, statistic, item, key, _, value in native.figures(self._handle):
            if (output, statistic, item) != last:
                last, place = (output, statistic, item), outputs.setdefault(output, {})
                place = place.setdefault(statistic, {}) if statistic else place
                if item >= 0 and output >= 0:
                    # An item's first figure is its label.
                    place = place.setdefault(value, {})
            if item >= 0 and output < 0:
                place.setdefault(key, []).append(value)
            else:
                place[key] = (place[key], value) if key in place else value
        run = outputs.pop(-1, {})
        return run, {figures.pop("name"): figures for figures in outputs.values()}

    @functools.cached_property
    def _outputs(self) -> Estimates:
        return Estimates(self._read[1])

    def __getitem__(self, name: str) -> Estimate:
        return self._outputs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._outputs)

    def __len__(self) -> int:
        return len(self._outputs)

    def _only(self) -> Estimate:
        """Those that a filter adds do not count."""
        if len(self._read[1]) == 1:
            return Estimate(*next(iter(self._read[1].items())))
        own = [
            name for name in self if not ("filter" in self._read[0] and name.startswith("filter."))
        ]
        if len(own) != 1:
            raise ArgumentError(f"error: the result has the outputs {', '.join(own)}, so name one")
        return self[own[0]]

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        run, outputs = self._read
        if key in run:
            return run[key]
        if hasattr(Estimate, key) or any(key in figures for figures in outputs.values()):
            return getattr(self._only(), key)
        raise AttributeError(f"this result has no `{key}`")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._read[0], *vars(Estimate)]

    def elements(self) -> list[Estimate]:
        """An estimate for each number, in order, with a name such as `legs[2].fixed`."""
        return [Estimate(*each) for each in self._read[1].items()]

    def to_frame(self) -> pandas.DataFrame:
        """A row for each output. The columns are those of `splc`'s CSV, less the output's name."""
        import pandas

        outputs = list(self._read[1])
        rows: list[dict[str, Any]] = [{} for _ in outputs]
        for output, _, _, _, column, value in native.figures(self._handle):
            if column:
                rows[output][column.removeprefix(outputs[output]).lstrip("_") or "mean"] = value
        return pandas.DataFrame(rows, index=pandas.Index(outputs, name="output"))

    def _table(self) -> list[tuple[str, ...]]:
        return [_HEADINGS, *(row for each in self.elements() for row in each._rows())]

    def __repr__(self) -> str:
        return tables.as_text(self._table())

    def _repr_html_(self) -> str:
        return tables.as_html(self._table())

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (native.to_bytes(self._handle),)

    __eq__, __hash__ = object.__eq__, object.__hash__


def _restore(saved: bytes) -> Result:
    return Result(native.from_bytes(saved))
