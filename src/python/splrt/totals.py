"""A workbook's totals, which would count its trades twice."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .errors import warn

_WORD = re.compile(r"\b((sub-?)?totals?|sum|all|average|mean)\b", re.IGNORECASE)
_TOTAL = re.compile(r"\b(sub)?totals?\b(?! return)", re.IGNORECASE)
_ALONE = re.compile(r"\s*(grand |sub-?)?totals?:?\s*", re.IGNORECASE)


def _rows_matching(pattern: Any, labels: Sequence[Sequence[Any]]) -> set[int]:
    rows: set[int] = set()
    for cells in labels:
        if words := set(filter(pattern, {cell for cell in cells if isinstance(cell, str)})):
            rows |= {i for i, cell in enumerate(cells) if isinstance(cell, str) and cell in words}
    return rows


def _sums_up(numbers: Sequence[Any], row: int, rows: Any, or_mean: bool = False) -> bool:
    """A column that is the same throughout is its own mean, which tells nothing."""
    for cells in numbers:
        parts = cells[rows]
        if len(parts) and cells[row] != 0:
            is_varied = or_mean and parts.min() < parts.max()
            wanted = [np.nansum(parts), parts.mean() if is_varied else np.nan]
            if np.isclose(cells[row], wanted, rtol=1e-9, atol=0).any():
                return True
    return False


def find(columns: Sequence[Any], count: int) -> list[int]:
    """The rows with a word such as `Total`, if they add up other rows or end the book."""
    kinds = [getattr(getattr(cells, "dtype", None), "kind", "O") for cells in columns]
    labels = [list(cells) for cells, kind in zip(columns, kinds, strict=True) if kind in "OUT"]
    labels = [cells for cells in labels if any(isinstance(cell, str) for cell in cells)]
    if not labels:
        return []
    flat = [np.asarray(cells) for cells in columns if not isinstance(next(iter(cells)), list)]
    numbers = [cells for cells in flat if cells.dtype.kind in "iuf" and cells.ndim == 1]
    found: list[int] = []
    is_trade = np.ones(count, bool)
    suspects = _rows_matching(_WORD.search, labels)
    # If most rows have such a word, it names a product.
    for row in sorted(suspects) if len(suspects) <= (count + 1) * 2 / 3 else []:
        group = np.arange(found[-1] + 1 if found else 0, row)
        if any(
            _sums_up(numbers, row, rows, True) for rows in (group, np.flatnonzero(is_trade[:row]))
        ):
            found.append(row)
            is_trade[row] = False
    if 0 in suspects and _sums_up(numbers, 0, np.flatnonzero(is_trade)[1:]):
        found.insert(0, 0)
        is_trade[0] = False
    last = count - 1
    if is_trade[last] and _rows_matching(_ALONE.fullmatch, [cells[-1:] for cells in labels]):
        found.append(last)
        is_trade[last] = False
    if doubtful := sorted(_rows_matching(_TOTAL.search, labels) - set(found)):
        warn(f"the book's row {doubtful[0]} is labelled as a total, but is priced as a trade")
    trades = np.flatnonzero(is_trade)
    for row, others in (
        ((trades[0], trades[1:]), (trades[-1], trades[:-1])) if len(trades) > 3 else ()
    ):
        if _sums_up(numbers, row, others):
            warn(f"the book's row {row} adds up the others in some column, so it may be no trade")
    return found
