"""Results, in the words of tests/support/cases.py."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Near:
    """A value with a known error of its own."""

    value: float
    tolerance: float = 0

    def __str__(self):
        digits = 7 if self.tolerance > 1e-6 * abs(self.value) else 14
        return f"{self.value:.{digits}g}" + (f" tol={self.tolerance:.2g}" if self.tolerance else "")


def expectations(result, name=""):
    if isinstance(result, dict):
        for field, part in result.items():
            yield from expectations(part, f"{name}.{field}" if name else field)
    elif isinstance(result, list | tuple | np.ndarray):
        for index, part in enumerate(result):
            yield from expectations(part, f"{name or 'value'}[{index}]")
    else:
        yield f"{name or 'value'} {result if isinstance(result, Near) else Near(result)}"
