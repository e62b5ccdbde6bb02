"""Python's values, as the numbers of an argument or the text of an option."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .cells import Reals, reals, refusal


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


def option_text(value: object) -> str:
    """As `splc` takes it."""
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return ",".join(f"{name}={option_text(each)}" for name, each in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(option_text, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
