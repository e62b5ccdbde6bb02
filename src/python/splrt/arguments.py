"""Python's values, as the numbers of an argument or the text of an option."""

import datetime
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .cells import Reals, reals, refusal
from .errors import warn


def argument(name: str, value: Any) -> float | bool | str | Reals:
    """A string is a constant expression, as on the command line."""
    if isinstance(value, float | bool | str):
        return value
    if isinstance(value, int | np.bool_):
        return float(value) if isinstance(value, int) else bool(value)
    array = reals(name, value)
    if array.ndim > 2:
        raise refusal(name, f"{array.ndim} dimensions", "give a number, a vector or a matrix")
    return array if array.ndim else float(array)


def has_dates(value: Any) -> bool:
    """Of an argument."""
    if isinstance(value, str):
        return bool(re.search(r"\d{4}-\d\d-\d\d", value))
    kind = getattr(getattr(value, "dtype", None), "kind", "O")
    if kind in "OUT" and isinstance(value, Iterable):
        return any(map(has_dates, value))
    return kind == "M" or isinstance(value, datetime.date)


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


def option_text(value: object) -> str:
    """As `splc` takes it."""
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return ",".join(f"{name}={option_text(each)}" for name, each in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(option_text, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
