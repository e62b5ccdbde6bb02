"""The outputs of single paths."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import names, plots
from .cells import Reals


class _Memory:
    """The library's own, which lasts as long as any array over it."""

    def __init__(self, owner: object, address: int, shape: tuple[int, int]) -> None:
        self.owner = owner
        kind = np.dtype(np.float64).str
        self.__array_interface__ = {"data": (address, False), "shape": shape, "typestr": kind}


class Samples(dict[str, Reals]):
    """An array for each output, with paths along its first axis and any `times` along its last."""

    times: Reals
    traces: list[str]

    @classmethod
    def of(
        cls, times: Reals, owner: object, address: int, paths: int, outputs: list[tuple[str, float]]
    ) -> Samples:
        """Takes what the native module gives, without a copy."""
        values = np.asarray(_Memory(owner, address, (len(outputs), paths)))
        rows: dict[str, list[int]] = {}
        for row, (name, _) in enumerate(outputs):
            rows.setdefault(name, []).append(row)
        rows_of = list(rows.values())
        samples = cls()
        samples.times, samples.traces = times.copy(), []
        for name, (places, shape) in names.arrays(rows).items():
            own = [row for place in places for row in rows_of[place]]
            if not math.isnan(outputs[own[0]][1]):
                shape += (len(times),)
                samples.traces.append(name)
            is_run = own == list(range(own[0], own[0] + len(own)))
            block = values[own[0] : own[-1] + 1] if is_run else values[own]
            samples[name] = np.moveaxis(block.reshape(*shape, paths), -1, 0)
        return samples

    def plot(self, ax: Any = None, paths: int = 20) -> Any:
        """Draws the first paths of each trace, or with no traces a histogram of each output."""
        if self.traces:
            return plots.paths(ax, self.times, {name: self[name][:paths] for name in self.traces})
        return plots.histograms(ax, self)
