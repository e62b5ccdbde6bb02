"""The targets and the weights of a fit, as one number for each output."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import names
from .cells import Reals, reals
from .errors import ArgumentError


def in_order(outputs: list[str], targets: Any, weights: Any) -> tuple[Reals, Reals]:
    """Each goes by its labels if those name the outputs, and else by its order."""
    arrays = names.arrays(outputs)
    known = {name.removeprefix("value."): name for name in [*arrays, *outputs]}
    known |= {name: name for name in [*arrays, *outputs]}
    targets, weights = (_by_name(each, known, list(arrays)) for each in (targets, weights))
    wanted = _flat("targets", targets, outputs)
    if weights is None:
        return wanted, np.ones_like(wanted)
    # A bare list could follow the targets as they were given, or the outputs.
    if isinstance(targets, dict) and list(targets) != outputs and not isinstance(weights, dict):
        raise ArgumentError("error: `targets` name the outputs, so `weights` must name them too")
    return wanted, _flat("weights", _aligned(targets, weights), outputs)


def _axes(given: Any) -> list[Any]:
    """Those of a Series or a DataFrame."""
    return list(getattr(given, "axes", []))


def _squeezed(given: Any) -> Any:
    """A table of one row or one column is a Series."""
    if len(_axes(given)) == 2 and 1 in given.shape:
        return given.iloc[:, 0] if given.shape[1] == 1 else given.iloc[0]
    return given


def _by_name(given: Any, known: dict[str, str], arrays: list[str]) -> Any:
    """A dict by the outputs' names, unless it gives several fields just in their order."""

    def name_of(label: Any) -> str | None:
        return known.get(names.match(label, known)) if isinstance(label, str) else None

    if given is None:
        return None
    if isinstance(given, Mapping):
        named = {name_of(label) or label: _squeezed(value) for label, value in given.items()}
        if len(named) < len(given):
            raise ArgumentError("error: two labels name the same output")
        return _in_step(named)
    given = _squeezed(given)
    for axis, labels in enumerate(_axes(given)):
        for level in range(labels.nlevels):
            own = labels.unique(level)
            if any(map(name_of, own)):
                where = {"axis": axis, "level": level if labels.nlevels > 1 else None}
                return _by_name({label: given.xs(label, **where) for label in own}, known, arrays)
    if len(arrays) == 1:
        return {arrays[0]: given}
    # Where the outputs are fields, words can only be meant as their names.
    if len(_axes(given)) == 1:
        paths = [label if isinstance(label, tuple) else (label,) for label in given.index]
        if any(isinstance(part, str) for path in paths for part in path):
            if not given.index.is_unique:
                raise ArgumentError(f"error: the labels must name the outputs: {', '.join(arrays)}")
            labels = (".".join(map(str, path)) for path in paths)
            return _by_name(dict(zip(labels, given, strict=True)), known, arrays)
    return given


def _in_step(fields: dict[Any, Any]) -> dict[Any, Any]:
    """Each goes by its order, so of two with the same labels in other orders one must be wrong."""
    for first, second in itertools.combinations(map(_axes, fields.values()), 2):
        if any(set(a) == set(b) and not a.equals(b) for a, b in zip(first, second, strict=False)):
            raise ArgumentError("error: two fields have the same labels in different orders")
    return fields


def _level_names(given: Any) -> list[Any]:
    return [name for labels in _axes(given) for name in labels.names]


def _is_unlabelled(labels: Any) -> bool:
    return type(labels).__name__ == "RangeIndex" and (labels.start, labels.step) == (0, 1)


def _has_labels(given: Any) -> bool:
    if isinstance(given, dict):
        return any(map(_has_labels, given.values()))
    return not all(map(_is_unlabelled, _axes(given)))


def _aligned(targets: Any, weights: Any) -> Any:
    """Where both have labels of their own, they go together by those, as they do in pandas."""
    if isinstance(targets, dict) and isinstance(weights, dict) and set(targets) == set(weights):
        return {name: _aligned(targets[name], own) for name, own in weights.items()}
    conflict = ArgumentError(
        "error: `targets` and `weights` have different labels or layouts\n"
        "hint: give them the same, or give the weights as an array in the outputs' order"
    )
    if not _axes(targets) or len(_axes(targets)) != len(_axes(weights)):
        if _has_labels(targets) and _has_labels(weights):
            raise conflict
        return weights
    # A grid of swaptions has the same labels both ways round.
    levels = _level_names(targets)
    for place, name in enumerate(_level_names(weights)):
        if name is not None and name in levels and levels.index(name) != place:
            raise conflict
    for axis, (wanted, own) in enumerate(zip(targets.axes, weights.axes, strict=True)):
        if wanted.equals(own):
            continue
        # Beside a default index, a shuffled one may or may not mean the same rows.
        is_shuffled = wanted.is_unique and own.is_unique and set(wanted) == set(own)
        has_default = _is_unlabelled(wanted) or _is_unlabelled(own)
        if is_shuffled and not has_default:
            weights = weights.reindex(wanted, axis=axis)
        elif is_shuffled or not has_default:
            raise conflict
    return weights


def _flat(what: str, given: Any, outputs: list[str]) -> Reals:
    arrays = names.arrays(outputs)
    if not isinstance(given, dict):
        return _of_shape(what, given, (len(outputs),))
    if set(given) == set(outputs):
        return np.concatenate([_of_shape(what, given[name], ()) for name in outputs])
    if set(given) != set(arrays):
        raise ArgumentError(f"error: `{what}` must name just these: {', '.join(arrays)}")
    values = np.empty(len(outputs))
    for name, (places, shape) in arrays.items():
        values[places] = _of_shape(what, given[name], shape)
    return values


def _of_shape(what: str, given: Any, shape: tuple[int, ...]) -> Reals:
    """A flat list will do too."""
    values = reals(what, given)
    fits = values.size == math.prod(shape) and (values.squeeze().ndim < 2 or values.shape == shape)
    if not fits or not np.isfinite(values).all():
        raise ArgumentError(f"error: `{what}` needs finite numbers in the outputs' shape, {shape}")
    return values.ravel()
