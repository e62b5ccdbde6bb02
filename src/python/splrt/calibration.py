"""Least squares, with an entry's Greeks as the Jacobian."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from .cells import Reals, reals
from .entry import Entry
from .errors import ArgumentError, NoValueError, SplWarning, quietly, warn
from .result import Result
from .targets import in_order

# A further step may promise this share of the residuals, or of the outputs, at a true minimum.
_SETTLED, _ROUNDING = 1e-3, 1e-8
# Of the outputs, where the parameters are 0.
_LAST_DIGITS = 1e-14
# After a step of this share of the parameters, the next would be far smaller.
_LAST_STEP = 1e-6
# Of the Jacobian's largest singular value, once its columns have the same size.
_SINGULAR = 1e-8


@dataclasses.dataclass(frozen=True)
class Fit:
    """What `calibrate` found."""

    parameters: dict[str, Any]
    """A number or an array for each name in `start`."""
    errors: dict[str, Any]
    """How far the errors of the paths or the mesh could move each; inf if no target fixes it."""
    residuals: Reals
    """Each output less its target, unweighted."""
    converged: bool
    message: str
    evaluations: int
    result: Result = dataclasses.field(repr=False)
    """The run at `parameters`."""


class _Problem:
    """The parameters lie in one flat vector, each in units of its start."""

    def __init__(self, entry: Entry, start: Mapping[str, Any], fixed: Mapping[str, Any]) -> None:
        if both := set(start) & set(fixed):
            raise ArgumentError(f"error: `{min(both)}` is both in `start` and in `fixed`")
        if not start:
            raise ArgumentError("error: `start` names no parameter to fit")
        self.fixed = fixed
        self.start = {name: reals(name, value) for name, value in start.items()}
        self.first = np.concatenate([value.ravel() for value in self.start.values()])
        self.units = np.where(self.first == 0, 1, abs(self.first))
        # The solver's first step is as long as its start, so it must not start at 0.
        self.origin = np.where(self.first == 0, 1, 0)
        self.prices = entry.with_options(greeks=None)
        self.latest: tuple[Reals, Result] | None = None
        self.labels = [
            name + "".join(f"[{i}]" for i in index)
            for name, value in self.start.items()
            for index in np.ndindex(value.shape)
        ]

    def named(self, flat: Reals) -> dict[str, Any]:
        found, end = {}, 0
        for name, value in self.start.items():
            part, end = flat[end : end + value.size], end + value.size
            found[name] = part.reshape(value.shape) if value.ndim else float(part[0])
        return found

    def at(self, x: Reals) -> dict[str, Any]:
        return self.named((x - self.origin) * self.units)

    def run(self, x: Reals) -> Result:
        return self.prices(**self.at(x), **self.fixed)

    def choose_slopes(self, x: Reals, result: Result) -> None:
        """A formula is spared the search for corners, as the slope on either side will do."""
        is_formula = all(each.is_formula for each in result.elements())
        if is_formula and "greek_method" not in self.prices.options:
            self.slopes = self.prices.with_options(greeks=list(self.start), greek_method="adjoint")
            with quietly() as doubts, contextlib.suppress(NoValueError, ArgumentError):
                self.jacobian(x)
                if all(category is not SplWarning for _, category in doubts):
                    return
        self.slopes = self.prices.with_options(greeks=list(self.start))
        self.latest = None

    def jacobian(self, x: Reals) -> Reals:
        if not (self.latest and np.array_equal(x, self.latest[0])):
            self.latest = x.copy(), self.slopes(**self.at(x), **self.fixed)
        greeks = [each.greeks for each in self.latest[1].elements()]
        slopes = [[row[label].mean for label in self.labels] for row in greeks]
        # A parameter that cannot move, as on a correlation matrix's diagonal, has no Greek.
        return np.asarray(np.nan_to_num(slopes) * self.units)

    def ends(self, bounds: Mapping[str, Any], side: int) -> Reals:
        if strays := set(bounds) - set(self.start):
            raise ArgumentError(f"error: `{min(strays)}` has bounds, but is not in `start`")
        ends = []
        for name, value in self.start.items():
            pair, far = bounds.get(name, (None, None)), (-np.inf, np.inf)[side]
            end = np.array(pair[side] if len(pair) == 2 else [], float)
            if end.shape not in ((), value.shape[-1:], value.shape):
                raise ArgumentError(f"error: the bounds of `{name}` must be (lowest, highest)")
            end = np.where(np.isnan(end), far, end)
            if np.any(value > end if side else value < end):
                raise ArgumentError(f"error: `{name}` starts outside its bounds")
            ends.append(np.broadcast_to(end, value.shape).ravel())
        return np.asarray(np.concatenate(ends) / self.units + self.origin)


def _means(result: Result) -> Reals:
    return np.array([each.mean for each in result.elements()])


def _column_sizes(jacobian: Reals) -> Reals:
    """A solver would take a column that is far smaller than the others for 0."""
    sizes = np.linalg.norm(jacobian, axis=0)
    return np.where(sizes == 0, 1, sizes)


def _sensitivities(jacobian: Reals) -> tuple[Reals, Any]:
    """How the fit moves with each target, and which parameters the targets leave free."""
    sizes = _column_sizes(jacobian)
    inverse = np.linalg.pinv(jacobian / sizes, _SINGULAR)
    return inverse / sizes[:, None], np.diag(inverse @ (jacobian / sizes)) < 1 - 1e-6


def calibrate(
    entry: Entry,
    targets: Any,
    start: Mapping[str, Any],
    bounds: Mapping[str, tuple[Any, Any]] = {},
    fixed: Mapping[str, Any] = {},
    weights: Any = None,
    most_evaluations: int = 200,
) -> Fit:
    """Moves the parameters in `start` until the entry's outputs are nearest to `targets`.

    `targets` and `weights` have a number for each output, in order or by name. The sum of the
    squares of weight times residual is made least. `bounds` gives a parameter's lowest and highest
    values, either of which may be None, and `fixed` gives the other arguments. Monte Carlo uses the
    same random numbers throughout. A fit that does not converge warns, and says so in `Fit`.
    """
    from scipy.optimize import least_squares

    problem = _Problem(entry, dict(start), dict(fixed))
    first, ends = (
        problem.first / problem.units + problem.origin,
        (problem.ends(bounds, 0), problem.ends(bounds, 1)),
    )
    if (ends[0] == ends[1]).any():
        raise ArgumentError("error: a parameter whose bounds are equal belongs in `fixed`")
    with quietly():
        at_start = problem.run(first)
        problem.choose_slopes(first, at_start)
        wanted, weight = in_order([each.name for each in at_start.elements()], targets, weights)
        # The solver's test on the gradient would otherwise depend on the units of the prices.
        weight = weight / (np.linalg.norm(weight * (abs(wanted) + abs(_means(at_start)))) or 1)

        def misses(x: Reals) -> Reals:
            try:
                result = at_start if np.array_equal(x, first) else problem.run(x)
            except NoValueError:
                # The solver takes a shorter step, which stays in the model's domain.
                return np.full_like(wanted, np.inf)
            return weight * (_means(result) - wanted)

    # The first method only creeps towards a bound, and the second can land on it.
    x, spent = first, 0
    for method in "trf", "dogbox":
        with quietly():
            solution = least_squares(
                misses,
                x,
                lambda x: weight[:, None] * problem.jacobian(x),
                ends,
                method,
                ftol=1e-13,
                xtol=_LAST_STEP,
                gtol=1e-15,
                max_nfev=most_evaluations - spent,
            )
        x, spent = solution.x, spent + solution.nfev
        solution.nfev = spent
        fit = _judge(problem, solution, wanted, weight, ends)
        if fit.converged or spent >= most_evaluations:
            break
    if not fit.converged:
        warn(f"the calibration did not converge: {fit.message}")
    return fit


def _judge(
    problem: _Problem, solution: Any, wanted: Reals, weight: Reals, ends: tuple[Reals, Reals]
) -> Fit:
    """The solver also stops where it is merely stuck, so ask what one more step would gain."""
    from scipy.optimize import lsq_linear

    result = problem.run(solution.x)
    errors = np.array([each.error for each in result.elements()])
    # An output that was the same on every path has no known error, and no slope either.
    noise = abs(weight) * np.where(np.isfinite(errors), errors, 0)
    inverse, is_free = _sensitivities(solution.jac)
    # Only a bound that holds a parameter excuses it. A far one would hide a flat start.
    gaps = ends[0] - solution.x, ends[1] - solution.x
    is_low, is_high = abs(gaps[0]) < _LAST_STEP / 10, gaps[1] < _LAST_STEP / 10
    sizes = _column_sizes(solution.jac)
    room = np.where(is_low, gaps[0] * sizes, -np.inf), np.where(is_high, gaps[1] * sizes, np.inf)
    step = lsq_linear(solution.jac / sizes, -solution.fun, room, method="bvls").x
    gain, miss = np.linalg.norm(solution.jac / sizes @ step), np.linalg.norm(solution.fun)
    floor = _ROUNDING * np.linalg.norm(abs(solution.jac) @ abs(solution.x))
    floor += _LAST_DIGITS * np.linalg.norm(weight * wanted)
    # One output's large error must not excuse a miss in another, so each parameter is asked.
    spreads = abs(inverse) @ noise
    fault = ""
    is_short = gain > _SETTLED * miss + floor and (abs(step / sizes) > 2 * spreads).any()
    if is_short and not solution.status:
        fault = f"it needs more than {solution.nfev} evaluations"
    elif is_free.any():
        fault = f"the targets do not determine {', '.join(np.array(problem.labels)[is_free])}"
    elif is_short:
        fault = "it is stuck short of a minimum; try other starts or bounds"
    residuals = _means(result) - wanted
    message = f"{fault or 'converged'}; the largest residual is {abs(residuals).max():.3g}"
    if (is_held := is_low | is_high).any():
        message += f"; at a bound: {', '.join(np.array(problem.labels)[is_held])}"
    return Fit(
        problem.at(solution.x),
        problem.named(np.where(is_free, np.inf, spreads * problem.units)),
        residuals,
        not fault,
        message,
        solution.nfev,
        result,
    )
