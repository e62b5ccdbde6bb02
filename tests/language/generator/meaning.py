"""SPL's values and operations in Python, written from the manual.

A Bool is 0, 1 or NaN, a vector is a list, and a trace is a function of time. A shape is a tuple of
lengths: () is a number, (5,) a vector and (5, 2) a matrix.
"""

import functools
import itertools
import math
import operator
from math import inf, isnan, nan

# A step of DT, and three dates between its multiples.
DT = 0.25
GRID = [0, 0.1, 0.25, 0.4, 0.5, 0.75, 0.8, 1]


class DrawError(Exception):
    """The value depends on a sample that the program does not give back."""


def lifted(function, *operands):
    for operand in operands:
        if isinstance(operand, list):
            rows = [row if isinstance(row, list) else [row] * len(operand) for row in operands]
            return [lifted(function, *elements) for elements in zip(*rows, strict=True)]
    return function(*operands)


def blank(shape):
    return [blank(shape[1:]) for _ in range(shape[0])] if shape else nan


def strict(function):
    """NaN in, or an argument outside the domain, gives NaN."""

    def call(*numbers):
        try:
            return nan if any(map(isnan, numbers)) else float(function(*numbers))
        except ValueError:
            return nan

    return call


# These keep values between -1 and 1. A sine would do, but takes a driver long to compile.
DEFINITIONS = "wave x = 2 * x / (1 + x * x)\nsquash x = x / (1 + abs x)\n"


def wave(x):
    return 2 * x / (1 + x * x)


def squash(x):
    return x / (1 + abs(x))


def average(points):
    """Of pairs of a time and a value."""
    steps = list(itertools.pairwise(points))
    longest = max((b[0] - a[0] for a, b in steps), default=1)
    area = sum((b[0] - a[0]) * (a[1] + b[1]) / 2 for a, b in steps)
    return (area + longest / 2 * (points[0][1] + points[-1][1])) / (points[-1][0] + longest)


def exp(x):
    return inf if x > 709.78 else math.exp(x)


def divide(a, b):
    return a / b if b else a * math.copysign(inf, b)


def choose(condition, yes, no):
    return nan if isnan(condition) else yes if condition else no


def both(a, b):
    return 0.0 if a == 0 or b == 0 else a * b


def either(a, b):
    return 1 - both(1 - a, 1 - b)


def whole_below(count, x):
    scaled = 7.1 * x + 0.0123456
    return math.floor(scaled) % count if math.isfinite(scaled) else nan


def element(vector, index, shape):
    return vector[int(index)] if 0 <= index < len(vector) and index % 1 == 0 else blank(shape)


def ordered(vector):
    return [nan] * len(vector) if any(map(isnan, vector)) else sorted(vector)


def states_of(step, start, elements):
    return list(itertools.accumulate(elements, step, initial=start))[1:]


def trace_of(states, shape):
    """`states` gives its values on GRID, and is called when they are first needed."""
    states = functools.cache(states)

    def read(time):
        if not -1e-12 <= time <= GRID[-1] + 1e-12:
            return blank(shape)
        return states()[sum(point <= time + 1e-12 for point in GRID) - 1]

    return read


def clocks():
    """Each grid point, and the length of the step to it."""
    return [(t, t - before) for before, t in itertools.pairwise([0, *GRID])]


least, most, above = strict(min), strict(max), strict(operator.gt)
sqrt = strict(math.sqrt)
floors_to_zero = strict(lambda x: 0 <= x < 1)
log = strict(lambda x: math.log(x) if x else -inf)

# A form's operands stand in its braces. None magnifies a rounding error much, except near a pole.
UNARY = {
    "-{}": operator.neg,
    "abs {}": abs,
    "sin {}": strict(math.sin),
    "tanh {}": math.tanh,
    "squash {} ^ 3": lambda x: squash(x) ** 3,
    "exp (squash {})": lambda x: exp(squash(x)),
    "1.3 * exp (squash {})": lambda x: 1.3 * exp(squash(x)),
    "1 * {} / 4": lambda x: x / 4,
    "{} / 3": lambda x: x / 3,
    "0 * {}": lambda x: 0 * x,
    "min inf {}": lambda x: x,
    "(1.5 + wave {}) ^ 0.7": lambda x: (1.5 + wave(x)) ** 0.7,
    "normalCdf {}": lambda x: math.erfc(-x / math.sqrt(2)) / 2,
    "floor (2.3 * {} + 0.0123) / 4": lambda x: (
        (2.3 * x + 0.0123) // 1 / 4 if math.isfinite(x) else x
    ),
}
# These give NaN or an infinity on some paths.
PARTIAL = {
    "sqrt ({} + 0.71234)": lambda x: sqrt(x + 0.71234),
    "log ({} + 0.91234)": lambda x: log(x + 0.91234),
    "log (indicator ({} > -0.51234))": lambda x: log(above(x, -0.51234)),
    "1 / indicator ({} > -0.61234)": lambda x: divide(1, above(x, -0.61234)),
}
BINARY = {
    "{} + {}": operator.add,
    "{} - {}": operator.sub,
    "{} * squash {}": lambda a, b: a * squash(b),
    "{} * {} / 2 + 0.2": lambda a, b: a * b / 2 + 0.2,
    "{} / (1.2 + abs {})": lambda a, b: a / (1.2 + abs(b)),
    "{} * exp (wave {} / 5)": lambda a, b: a * exp(wave(b) / 5),
    "min {} {}": least,
    "max {} {}": most,
    "max (exp (wave {})) (exp (squash {}))": lambda a, b: most(exp(wave(a)), exp(squash(b))),
}
# The odd numbers keep values off the edge, where their last bits would decide.
TESTS = {
    "{} > 0.31234": lambda x: above(x, 0.31234),
    "0.61234 >= {}": lambda x: 1 - above(x, 0.61234),
    "2 * exp {} <= 2.91234": lambda x: 1 - above(2 * exp(x), 2.91234),
    "-1.51234 < -1.1 * exp {}": lambda x: above(-1.1 * exp(x), -1.51234),
    "floor (1.7 * squash {} + 0.0123) == 0": lambda x: floors_to_zero(1.7 * squash(x) + 0.0123),
}
RELATIONS = {
    "{} < {} + 0.01234": lambda a, b: above(b + 0.01234, a),
    # A tie that is exact, as long as one value of the program is one number.
    "(\\a b -> max a (b + 0.01234) /= a) {} {}": lambda a, b: above(b + 0.01234, a),
}
LOGIC = {"{} && {}": both, "{} || {}": either, "{} && not {}": lambda a, b: both(a, 1 - b)}
