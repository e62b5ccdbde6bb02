"""Results, in the words of tests/support/cases.py."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Near:
    """A value with a known error of its own, which a fitted rule may also fall `below`."""

    value: float
    tolerance: float = 0
    below: float = 0

    def __str__(self):
        digits = 7 if self.tolerance + self.below > 1e-6 * abs(self.value) else 14
        slack = {"tol": self.tolerance, "below": self.below}
        words = (f" {name}={size:.2g}" for name, size in slack.items() if size)
        return f"{self.value:.{digits}g}" + "".join(words)


def expectations(result, name="", is_on_mesh=False):
    """A mesh aims at 1e-4 of a value, and a tenth of its `tol` stands for the reference's error."""
    if isinstance(result, dict):
        for field, part in result.items():
            yield from expectations(part, f"{name}.{field}" if name else field, is_on_mesh)
    elif isinstance(result, list | tuple | np.ndarray):
        for index, part in enumerate(result):
            yield from expectations(part, f"{name or 'value'}[{index}]", is_on_mesh)
    else:
        near = result if isinstance(result, Near) else Near(result)
        if is_on_mesh:
            near = Near(near.value, 1e-4 * abs(near.value) + 10 * near.tolerance)
        yield f"{name or 'value'} {near}"
