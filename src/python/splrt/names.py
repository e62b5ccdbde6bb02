"""The library names each number, as in `legs[2].fixed`. Python gets vectors as arrays."""

import math
import re
from collections.abc import Iterable
from typing import Any

from .errors import ArgumentError

_INDEX = re.compile(r"\[(\d+)\]")


def arrays(names: Iterable[str]) -> dict[str, tuple[list[int], tuple[int, ...]]]:
    """For each array, such as `legs.fixed`, the places of its names in order, and its shape.

    A number has the shape (). So has each number of a vector whose rows differ in length.
    """
    groups: dict[str, list[tuple[tuple[int, ...], int, str]]] = {}
    for place, name in enumerate(names):
        index = tuple(map(int, _INDEX.findall(name)))
        groups.setdefault(_INDEX.sub("", name), []).append((index, place, name))
    found: dict[str, tuple[list[int], tuple[int, ...]]] = {}
    for stem, members in groups.items():
        indices = [index for index, _, _ in members]
        shape = tuple(max(axis) + 1 for axis in zip(*indices, strict=False))
        if len({len(index) for index in indices}) == 1 and math.prod(shape) == len(members):
            found[stem] = [place for _, place, _ in sorted(members)], shape
        else:
            found |= {name: ([place], ()) for _, place, name in members}
    return found


def match(wanted: str, names: Iterable[Any]) -> Any:
    """As splc matches a column: exactly, or else whatever its case, spaces and `_`."""

    def plain(name: object) -> str:
        return str(name).lower().replace(" ", "").replace("_", "")

    names = list(names)
    found = [name for name in names if name == wanted] or [
        name for name in names if plain(name) == plain(wanted)
    ]
    if len(found) > 1:
        raise ArgumentError(f"error: `{found[0]}` and `{found[1]}` both match `{wanted}`")
    return found[0] if found else None
