#!/usr/bin/env python3
"""Print coefficients.cl, the polynomials behind the inline maths.

Each meets its function at the Chebyshev points of its range, which comes close to the best fit.
The arithmetic is decimal, with enough digits for the cancellation in the normal tail.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, getcontext
from itertools import count
from math import factorial
from statistics import NormalDist

getcontext().prec = 420
SERIES_TERMS = 40


def series(term: Callable[[int], Decimal], x: Decimal) -> Decimal:
    total = Decimal(0)
    for k in reversed(range(SERIES_TERMS)):
        total = total * x + term(k)
    return total


def compute_pi() -> Decimal:
    """Gauss and Legendre's iteration, which doubles the digits each time."""
    a, b, t = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
    for k in range(10):
        a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**k * ((a - b) / 2) ** 2
    return (a + b) ** 2 / (4 * t)


PI = compute_pi()
LOG_2 = Decimal(2).ln()
RADIUS_FACTOR = (2 * LOG_2).sqrt()


def exp_tail(x: Decimal) -> Decimal:
    return series(lambda k: 1 / Decimal(factorial(k + 2)), x)


def log_tail(x: Decimal) -> Decimal:
    return series(lambda k: 2 / Decimal(2 * k + 3), x)


def radius(x: Decimal) -> Decimal:
    return series(lambda k: -2 / LOG_2 / (2 * k + 1), x)


def sine(x: Decimal) -> Decimal:
    return RADIUS_FACTOR * series(lambda k: PI * (-PI * PI) ** k / factorial(2 * k + 1), x)


def cosine_of_turns(x: Decimal) -> Decimal:
    return series(lambda k: (-PI * PI) ** k / factorial(2 * k), x)


def cosine(x: Decimal) -> Decimal:
    return RADIUS_FACTOR * cosine_of_turns(x)


def tail_ratio(y: Decimal) -> Decimal:
    """Phi(-y) exp (y^2 / 2), from Phi(-y) = 1/2 - phi(y) * (y + y^3 / 3 + y^5 / (3 * 5) + ...)."""
    total, term = Decimal(0), y
    for k in count(3, 2):
        if total + term == total:
            break
        total, term = total + term, term * y * y / k
    return (y * y / 2).exp() / 2 - total / (2 * PI).sqrt()


def normal_tail(t: Decimal) -> Decimal:
    u = (t + 1) / 2
    return (tail_ratio(4 * u / (1 - u)) / (1 - u) - Decimal("0.5")) / u


def quantile(t: Decimal) -> Decimal:
    """The library's quantile is good to 16 digits, which is plenty."""
    x = (1 - (10 - 32 / (t + 2)).exp()).sqrt()
    return -Decimal(NormalDist().inv_cdf(float((1 - x) / 2))) / x


@dataclass
class Polynomial:
    name: str
    meaning: str
    function: Callable[[Decimal], Decimal]
    low: str
    high: str
    degrees: tuple[int, ...]  # in double and in single precision, or in single alone
    # Even and odd powers can form two chains, which halves the latency of Horner's rule.
    chains: int = 1


RATIO_SQUARED = "0.02944"  # ((m - 1) / (m + 1))^2 at m = sqrt 2, rounded up
POLYNOMIALS = [
    Polynomial("exp_tail", "(exp x - 1 - x) / x^2", exp_tail, "-0.3466", "0.3466", (9, 4), 2),
    Polynomial("short_exp_tail", "The same", exp_tail, "-0.2", "0.2", (7, 3), 2),
    Polynomial(
        "log_tail", "(2 atanh s - 2 s) / s^3 at x = s^2", log_tail, "0", RATIO_SQUARED, (6, 2)
    ),
    Polynomial(
        "halvings_series", "-2 (atanh s) / (s log 2) at x = s^2", radius, "0", RATIO_SQUARED, (4, 2)
    ),
    Polynomial(
        "short_halvings_series",
        "-2 (atanh s) / (s log 2) at x = s^2",
        radius,
        "0",
        RATIO_SQUARED,
        (2,),
    ),
    Polynomial("sine_series", "sqrt (2 log 2) sin (pi a) / a at x = a^2", sine, "0", "0.25", (4,)),
    Polynomial("cosine_series", "sqrt (2 log 2) cos (pi a) at x = a^2", cosine, "0", "0.25", (4,)),
    Polynomial(
        "tail_series", "See real_normal_cdf; x = 2 u - 1", normal_tail, "-1", "0.82", (20, 8), 2
    ),
    Polynomial("quantile_series", "See quantile.cl", quantile, "-0.985", "1.2", (20, 13), 2),
    Polynomial("short_quantile_series", "See quantile.cl", quantile, "-0.985", "1.2", (13,)),
]


def interpolate(polynomial: Polynomial, degree: int) -> list[Decimal]:
    """By Newton's divided differences. The lowest power comes first."""
    low, high = Decimal(polynomial.low), Decimal(polynomial.high)
    turns = [Decimal(2 * k + 1) / (2 * degree + 2) for k in range(degree + 1)]
    points = [(low + high + (high - low) * cosine_of_turns(turn * turn)) / 2 for turn in turns]
    slopes = [polynomial.function(point) for point in points]
    for order in range(1, degree + 1):
        for k in range(degree, order - 1, -1):
            slopes[k] = (slopes[k] - slopes[k - 1]) / (points[k] - points[k - order])
    powers: list[Decimal] = []
    for point, slope in zip(reversed(points), reversed(slopes), strict=True):
        powers = [
            a - point * b for a, b in zip([slope, *powers], [*powers, Decimal(0)], strict=True)
        ]
    return powers


def literal(number: Decimal, is_single: bool) -> str:
    rounded = struct.unpack("f", struct.pack("f", number))[0] if is_single else float(number)
    digits, exponent = rounded.hex().split("p")
    return f"{digits.rstrip('0')}p{exponent}{'F' if is_single else ''}"


def definition(polynomial: Polynomial, kind: str, is_single: bool) -> str:
    coefficients = interpolate(polynomial, polynomial.degrees[-is_single])
    powers = [f"({kind})({literal(c, is_single)})" for c in coefficients]
    is_split = polynomial.chains == 2 and not is_single
    fma = "fma" if kind == "real" else "single_fma"
    lines = [
        f"/* {polynomial.meaning}, for x from {polynomial.low} to {polynomial.high}. */",
        f"INLINE {kind} {polynomial.name}({kind} x)",
        "{",
    ]
    chains = {"even": powers[0::2], "odd": powers[1::2]} if is_split else {"sum": powers}
    for chain, values in chains.items():
        lines.append(f"    {kind} {chain} = {values[-1]};")
        step = f"    {chain} = {fma}({chain}, {'x * x' if is_split else 'x'}, %s);"
        lines += [step % value for value in reversed(values[:-1])]
    return "\n".join([*lines, f"    return {'fma(odd, x, even)' if is_split else 'sum'};", "}"])


def definitions(kind: str, is_single: bool) -> str:
    chosen = [p for p in POLYNOMIALS if (len(p.degrees) == 1) == (kind == "single")]
    return "\n\n".join(definition(polynomial, kind, is_single) for polynomial in chosen)


def main() -> None:
    print("/* Polynomials, written by coefficients.py. */")
    print(f"#if PRECISION == 64\n{definitions('real', False)}")
    print(f"#else\n{definitions('real', True)}\n#endif\n")
    print(definitions("single", True))


if __name__ == "__main__":
    main()
