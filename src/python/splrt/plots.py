"""Pictures by matplotlib. Each draws on the axes given, or on new ones, and returns them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .cells import Reals


def _axes(ax: Any) -> Any:
    from matplotlib import pyplot

    return ax or pyplot.subplots()[1]


def paths(ax: Any, times: Reals, traces: Mapping[str, Reals]) -> Any:
    """Each trace has a colour."""
    ax, order = _axes(ax), np.argsort(times)
    for colour, (name, values) in enumerate(traces.items()):
        rows = values.reshape(-1, len(times))[:, order]
        ax.plot(times[order], rows.T, color=f"C{colour}", linewidth=0.7, alpha=0.7)[0].set_label(
            name
        )
    ax.set_xlabel("time")
    ax.legend()
    return ax


def histograms(ax: Any, outputs: Mapping[str, Reals]) -> Any:
    """Infinite values are counted in the legend."""
    ax = _axes(ax)
    for name, values in outputs.items():
        finite = values[np.isfinite(values)]
        lost = values.size - finite.size
        ax.hist(finite, bins=60, alpha=0.6, label=f"{name} ({lost} infinite)" if lost else name)
    ax.set_ylabel("paths")
    ax.legend()
    return ax


def profile(ax: Any, x: Any, name: str, mean: Reals, low: Reals, high: Reals) -> Any:
    """A line within its band."""
    ax, x = _axes(ax), np.arange(len(mean)) if x is None else x
    (line,) = ax.plot(x, mean, label=name)
    ax.fill_between(x, low, high, color=line.get_color(), alpha=0.25, linewidth=0)
    ax.legend()
    return ax
