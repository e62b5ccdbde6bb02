"""The targets and the weights of a fit, as one number for each output."""

from __future__ import annotations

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
    targets, weights = (_by_name(each, known, len(arrays) > 1) for each in (targets, weights))
    wanted = _flat("targets", targets, outputs)
    if weights is None:
        return wanted, np.ones_like(wanted)
    is_reordered = isinstance(targets, dict) and list(targets) not in (outputs, list(arrays))
    if is_reordered and not isinstance(weights, dict):
        raise ArgumentError("error: `targets` name the outputs in another order, so `weights` must")
    return wanted, _flat("weights", _aligned(targets, weights), outputs)


def _by_name(given: Any, known: dict[str, str], has_fields: bool) -> Any:
    """A dict by the outputs' names, if some of its labels are those."""

    def name_of(label: Any) -> str | None:
        return known.get(names.match(label, known)) if isinstance(label, str) else None

    if isinstance(given, Mapping):
        return {name_of(label) or label: value for label, value in given.items()}
    for axis, labels in enumerate(getattr(given, "axes", [])):
        for level in range(labels.nlevels):
            own = labels.unique(level)
            if any(map(name_of, own)):
                where = {"axis": axis, "level": level if labels.nlevels > 1 else None}
                return {name_of(label) or label: given.xs(label, **where) for label in own}
    # Where the outputs are fields, words can only be meant as their names.
    is_series = len(getattr(given, "axes", [])) == 1
    if is_series and has_fields and all(isinstance(label, str) for label in given.index):
        return dict(given.items())
    return given


def _aligned(targets: Any, weights: Any) -> Any:
    """Where both have labels of their own, they go together by those, as they do in pandas."""
    if isinstance(targets, dict) and isinstance(weights, dict):
        return {name: _aligned(targets.get(name), own) for name, own in weights.items()}
    if not hasattr(targets, "axes") or not hasattr(weights, "axes"):
        return weights
    for axis, (wanted, own) in enumerate(zip(targets.axes, weights.axes, strict=False)):
        if wanted.equals(own) or len(wanted) == len(own) == 1:
            continue
        if wanted.is_unique and own.is_unique and set(wanted) == set(own):
            weights = weights.reindex(wanted, axis=axis)
        elif not any(list(labels) == list(range(len(labels))) for labels in (wanted, own)):
            raise ArgumentError("error: `targets` and `weights` have different labels")
    return weights


def _flat(what: str, given: Any, outputs: list[str]) -> Reals:
    arrays = names.arrays(outputs)
    if not isinstance(given, dict):
        is_one_array = len(arrays) == 1
        return _of_shape(
            what, given, next(iter(arrays.values()))[1] if is_one_array else (len(outputs),)
        )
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
