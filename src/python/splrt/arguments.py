"""Python's values, as the numbers of an argument or the text of an option."""

import datetime
import decimal
import math
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import ArgumentError, warn

Reals: TypeAlias = NDArray[np.float64]

_EPOCH = datetime.date(1970, 1, 1)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"([-+]?(?:inf|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)) ?(%?)")
_TENOR = re.compile(r"(\d+(?:\.\d+)?) ?(d|w|mo?|yr?)", re.IGNORECASE)
_TENORS = {"d": (1, 365), "w": (7, 365), "m": (1, 12), "y": (1, 1)}
_TRUTHS = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}


def _refuse(name: str, what: str, hint: str) -> ArgumentError:
    return ArgumentError(f"error: `{name}` has {what}\nhint: {hint}")


def _of_text(name: str, text: str) -> float:
    """It is no expression, or the date 1/2/2027 would be a quotient."""
    if not text or text.lower() in _TRUTHS:
        return _TRUTHS.get(text.lower(), math.nan)
    if found := _NUMBER.fullmatch(text):
        return float(decimal.Decimal(found[1]).scaleb(-2 if found[2] else 0))
    if found := _TENOR.fullmatch(text):
        count, in_a_year = _TENORS[found[2][0].lower()]
        return float(found[1]) * count / in_a_year
    try:
        return (datetime.date.fromisoformat(text if _DATE.fullmatch(text) else "") - _EPOCH).days
    except ValueError:
        raise _refuse(name, f"the text {text!r}", "give a number, 5%, 6M or 2027-03-31") from None


def _of_cell(name: str, cell: object) -> float:
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return math.nan
    if isinstance(cell, np.datetime64 | np.timedelta64 | np.bool_):
        return float(reals(name, cell).item())
    if isinstance(cell, numbers.Real | decimal.Decimal):
        return float(cell)
    if isinstance(cell, str):
        return _of_text(name, cell.strip())
    if isinstance(cell, datetime.datetime):
        return float(reals(name, np.datetime64(cell.replace(tzinfo=None))).item())
    if isinstance(cell, datetime.date):
        return (cell - _EPOCH).days
    raise _refuse(name, f"a {type(cell).__name__}", "give numbers or dates, and spans in years")


def reals(name: str, value: Any) -> Reals:
    """An array of any shape. A date is its days since 1970, and a gap is NaN."""
    try:
        array = np.asanyarray(value)
    except ValueError:
        raise _refuse(name, "rows of different lengths", "a matrix is rectangular") from None
    if np.ma.isMaskedArray(array):
        return np.where(np.ma.getmaskarray(array), np.nan, reals(name, np.ma.getdata(array)))
    if array.dtype.kind in "biuf":
        return np.asarray(array, np.float64, order="C")
    if array.dtype.kind == "M":
        days = array.astype("datetime64[D]")
        if np.any((days != array) & ~np.isnat(array)):
            raise _refuse(name, "a time of day", "dates are whole days, so drop it")
        return np.asarray(np.where(np.isnat(days), np.nan, days.astype(np.int64)), order="C")
    if array.dtype.kind not in "OUT":
        raise _refuse(name, f"the type {array.dtype}", "give numbers or dates, and spans in years")
    return np.array([_of_cell(name, cell) for cell in array.flat], np.float64).reshape(array.shape)


def argument(name: str, value: Any) -> float | bool | str | Reals:
    """A string is a constant expression, as on the command line."""
    if isinstance(value, float | bool | str):
        return value
    if isinstance(value, int | np.bool_):
        return float(value) if isinstance(value, int) else bool(value)
    array = reals(name, value)
    if array.ndim == 1 and np.asarray(value).dtype.kind in "OUT":
        faults: dict[int, str] = {}
        _read_cells(name, value, faults)
        if faults:
            raise ArgumentError(f"error: {faults[min(faults)]}")
    if array.ndim > 2:
        raise _refuse(name, f"{array.ndim} dimensions", "give a number, a vector or a matrix")
    return array if array.ndim else float(array)


def _is_date(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_DATE.fullmatch(cell.strip()))
    return isinstance(cell, datetime.date | np.datetime64) and cell == cell


def has_dates(value: Any) -> bool:
    """Of an argument or a column."""
    kind = getattr(getattr(value, "dtype", None), "kind", "O")
    if kind in "OUT" and isinstance(value, Iterable) and not isinstance(value, str):
        return any(map(_is_date, value))
    return kind == "M" or _is_date(value)


def warn_of_numbered_dates(name: str, values: Reals) -> None:
    """A spreadsheet counts its days from 1900, and some files write 20270331."""
    known = values[~np.isnan(values)]
    is_serial = (known > 36_500) & (known < 73_000)
    is_digits = (known // 10**6 == 20) & (known // 100 % 100 <= 12) & (known % 100 <= 31)
    is_date = (is_serial & (known % 100 != 0)) | (is_digits & (known % 100 != 0))
    if (is_serial | is_digits).all() and is_date.any() and (known % 1 == 0).all():
        warn(
            f"`{name}` may hold dates that are written as numbers, such as {known[0]:.0f}"
            "\nhint: if so, convert them with `pandas.to_datetime`"
        )


def _parts(cell: Any) -> Any:
    """Text in square brackets is a vector."""
    if isinstance(cell, str) and (text := cell.strip())[:1] + text[-1:] == "[]":
        # In `[1,250, 2,500]` only some commas part the elements, so it stays text and is refused.
        if ", " in text and re.search(r"\d,\d{3}\b", text):
            return cell
        return [part.strip() for part in text[1:-1].split(",")] if text[1:-1].strip() else []
    return cell


def _read_cells(name: str, cells: Any, faults: dict[int, str]) -> list[Reals]:
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    has_tenors = any(_TENOR.fullmatch(text) and text[-1] not in "mM" for text in texts)
    dates = sum(map(_is_date, cells))
    plain = sum(isinstance(cell, numbers.Real) and cell == cell for cell in cells)
    is_of_dates = dates > 0 and dates >= plain
    found = []
    for row, cell in enumerate(cells):
        try:
            found.append(reals(name, _parts(cell)))
            if _is_date(cell) != is_of_dates and not np.isnan(found[-1]).all():
                faults[row] = f"`{name}` has {cell!r} among {'dates' if is_of_dates else 'numbers'}"
                found[-1] = np.array(np.nan)
            elif isinstance(cell, str) and not has_tenors and _TENOR.fullmatch(cell.strip()):
                faults[row] = f"`{name}` has {cell!r}, which could be months or millions"
                found[-1] = np.array(np.nan)
        except ArgumentError as error:
            faults[row] = str(error).splitlines()[0].removeprefix("error: ")
            found.append(np.array(np.nan))
    return found


def column(
    name: str, cells: Any, faults: dict[int, str]
) -> tuple[Reals] | tuple[Reals, NDArray[np.uintp]]:
    """Its values, and if its cells are vectors their lengths. A bad cell is NaN, and a fault."""
    kind = getattr(getattr(cells, "dtype", None), "kind", "O")
    if kind in "OUT" and getattr(cells, "ndim", 1) == 1:
        vectors = _read_cells(name, cells, faults)
        if not any(vector.ndim for vector in vectors):
            return (np.array(vectors, np.float64),)
        if not all(vector.ndim == 1 or np.isnan(vector).all() for vector in vectors):
            raise _refuse(name, "cells of several shapes", "give a number or a vector in each")
        lengths = np.array([vector.size for vector in vectors], np.uintp)
        return np.concatenate([vector.ravel() for vector in vectors]), lengths
    array = reals(name, cells)
    if array.ndim == 2:
        return array.ravel(), np.full(len(array), array.shape[1], np.uintp)
    if array.ndim != 1:
        raise _refuse(name, f"{array.ndim} dimensions", "give a number or a vector for each row")
    return (array,)


def option_text(value: object) -> str:
    """As `splc` takes it."""
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return ",".join(f"{name}={option_text(each)}" for name, each in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(option_text, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
