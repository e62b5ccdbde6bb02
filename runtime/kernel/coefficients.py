#!/usr/bin/env python3
"""Print coefficients.cl, the polynomials behind the inline maths.

Each is a Taylor series, shortened by Chebyshev economisation in exact arithmetic.
"""

from collections.abc import Callable
from fractions import Fraction
from math import factorial

PI = Fraction("3.141592653589793238462643383279502884197")
ZERO = Fraction(0)
TAYLOR_TERMS = 30
HALF_LOG_2 = Fraction("0.3466")  # rounded up
LARGEST_RATIO_SQUARED = Fraction("0.02944")  # ((m - 1) / (m + 1))^2 at m = sqrt 2, rounded up


def chebyshev(degree: int, low: Fraction, high: Fraction) -> list[Fraction]:
    """The Chebyshev polynomial for [low, high], lowest power first."""
    slope, offset = 2 / (high - low), -(high + low) / (high - low)
    older, newer = [Fraction(1)], [offset, slope]
    for _ in range(degree):
        terms = zip([*newer, ZERO], [ZERO, *newer], [*older, ZERO, ZERO], strict=True)
        older, newer = newer, [2 * (offset * a + slope * b) - c for a, b, c in terms]
    return older


def economise(
    term: Callable[[int], Fraction], degree: int, low: Fraction, high: Fraction
) -> list[Fraction]:
    series = [term(k) for k in range(TAYLOR_TERMS)]
    while len(series) > degree + 1:
        basis = chebyshev(len(series) - 1, low, high)
        weight = series[-1] / basis[-1]
        series = [a - weight * b for a, b in zip(series[:-1], basis[:-1], strict=True)]
    return series


def function(name: str, meaning: str, series: list[Fraction]) -> str:
    """Even and odd powers form two chains, which halves the latency of Horner's rule."""
    literals = [f"(real)({float(c).hex()})" for c in series]
    lines = [f"/* {meaning} */", f"INLINE real {name}(real x)", "{", "    real square = x * x;"]
    for chain, values in (("even", literals[0::2]), ("odd", literals[1::2])):
        lines.append(f"    real {chain} = {values[-1]};")
        lines += [f"    {chain} = fma({chain}, square, {c});" for c in reversed(values[:-1])]
    return "\n".join([*lines, "    return fma(odd, x, even);", "}"])


def main() -> None:
    quarter = Fraction(1, 4)
    exp_tail = economise(lambda k: Fraction(1, factorial(k + 2)), 9, -HALF_LOG_2, HALF_LOG_2)
    log_tail = economise(lambda k: Fraction(2, 2 * k + 3), 6, ZERO, LARGEST_RATIO_SQUARED)
    radius = economise(lambda k: Fraction(-4, 2 * k + 1), 4, ZERO, LARGEST_RATIO_SQUARED)
    sine = economise(lambda k: PI * (-PI * PI) ** k / factorial(2 * k + 1), 5, ZERO, quarter)
    cosine = economise(lambda k: (-PI * PI) ** k / factorial(2 * k), 6, ZERO, quarter)
    parts = [
        "/* Polynomials, written by coefficients.py. */",
        function("exp_tail", "(exp x - 1 - x) / x^2, for |x| up to (log 2) / 2.", exp_tail),
        function("log_tail", "(2 atanh s - 2 s) / s^3 at x = s^2, up to 0.02944.", log_tail),
        function("radius_series", "-4 (atanh s) / s at x = s^2, up to 0.02944.", radius),
        function("sine_series", "sin (pi a) / a at x = a^2, up to 1/4.", sine),
        function("cosine_series", "cos (pi a) at x = a^2, up to 1/4.", cosine),
    ]
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
