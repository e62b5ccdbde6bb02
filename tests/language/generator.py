"""Random programs over vectors and traces, each with its meaning as a Python function.

A shape is a tuple of lengths: () is a number, (5,) a vector and (5, 2) a matrix. An expression is
its SPL text, and a function from the values of the names in scope to its own value. A trace is the
list of its values on GRID.
"""

import functools
import itertools
import math
import operator
import random

STEPS = 8
GRID = [k / STEPS for k in range(STEPS + 1)]
LENGTHS = [1, 2, 4, 5, 5, 6, 7, 9]
OPERATORS = {
    "(+)": operator.add,
    "(-)": operator.sub,
    "(*)": operator.mul,
    "min": min,
    "max": max,
}

# The program gives its samples back, so that Python can start from the same ones.
SAMPLES = {"u": (), "z": (5,), "few": (2,), "m": (6, 5)}
TRACES = {"w": (), "walk": (5,)}
TEMPLATE = """\
main = do
  u <- uniform
  z <- draws 5 normal
  few <- draws 2 normal
  m <- draws 6 (draws 5 uniform)
  w <- brownian
  walk <- iterate z $ \\x _ _ -> fmap (\\moves -> x + moves) (draws 5 normal)
  let grid = range {points} / {steps}
  return
    {{ u = u, z = z, few = few, m = m, w = map w grid, walk = map walk grid
{fields}    }}
"""


def lifted(function, *operands):
    lengths = [len(operand) for operand in operands if isinstance(operand, list)]
    if not lengths:
        return function(*operands)
    rows = [row if isinstance(row, list) else [row] * lengths[0] for row in operands]
    return [lifted(function, *elements) for elements in zip(*rows, strict=True)]


def states_of(step, values, start, elements):
    return list(itertools.accumulate(elements, functools.partial(step, values), initial=start))[1:]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"x{i}" for i in itertools.count())

    def program(self, count, depth):
        """The text, and the meaning of each field but the samples."""
        fields = {f"e{i}": self.make(self.any_shape(), SAMPLES, depth) for i in range(count)}
        lines = "".join(f"    , {name} = {text}\n" for name, (text, _) in fields.items())
        text = TEMPLATE.format(points=len(GRID), steps=STEPS, fields=lines)
        return text, {name: meaning for name, (_, meaning) in fields.items()}

    def any_shape(self):
        return tuple(self.random.choices(LENGTHS, k=self.random.choice([0, 0, 1, 1, 1, 2])))

    def make(self, shape, scope, depth):
        if depth <= 0:
            return self.leaf(shape, scope)
        forms = [self.operation, self.choice, self.shared, self.fold, self.pair_fold, self.scan]
        if len(shape) < 2:
            forms += [self.element, self.functions]
        if shape:
            forms += [self.mapping] * 3 + [self.zipping, self.running, self.rearranged, self.dated]
        if shape in TRACES.values():
            forms += [self.read] * 2
        return self.random.choice(forms)(shape, scope, depth - 1)

    def leaf(self, shape, scope):
        names = [name for name in scope if scope[name] == shape]
        if names and self.random.random() < 0.85:
            name = self.random.choices(names, weights=[3**i for i in range(len(names))])[0]
            return name, lambda values: values[name]
        if not shape:
            number = round(self.random.uniform(0.1, 2), 3)
            return str(number), lambda _: number
        if len(shape) == 1 and self.random.random() < 0.5:
            return f"(cos (range {shape[0]}))", lambda _: [math.cos(i) for i in range(shape[0])]
        items = [self.leaf(shape[1:], scope) for _ in range(shape[0])]
        text = ", ".join(text for text, _ in items)
        return f"[{text}]", lambda values: [item(values) for _, item in items]

    def function(self, parameters, shape, scope, depth):
        """Its meaning takes the values in scope, and then the arguments."""
        names = [next(self.names) for _ in parameters]
        text, body = self.make(shape, scope | dict(zip(names, parameters, strict=True)), depth)

        def call(values, *arguments):
            return body(values | dict(zip(names, arguments, strict=True)))

        return f"(\\{' '.join(names)} -> {text})", call

    def step(self, state, element, scope, depth):
        """A fold's function. The sine keeps states small, and the sum keeps every step in play."""
        text, call = self.function([state, element], state, scope, depth)

        def damped(values, a, x):
            return lifted(lambda old, new: old / 2 + math.sin(new) / 4, a, call(values, a, x))

        return f"(\\a x -> a / 2 + sin ({text} a x) / 4)", damped

    def whole(self, count, scope, depth):
        """A whole number below `count`."""
        if self.random.random() < 0.2:
            number = self.random.randrange(count)
            return str(number), lambda _: number
        text, x = self.make((), scope, depth)
        return (
            f"(mod (floor (7.1 * {text} + 0.0123456)) {count})",
            lambda values: math.floor(7.1 * x(values) + 0.0123456) % count,
        )

    def operation(self, shape, scope, depth):
        name, function = self.random.choice(list(OPERATORS.items()))
        left, a = self.make(shape, scope, depth)
        right, b = self.make(self.random.choice([shape, ()]), scope, depth)
        return f"({name} {left} {right})", lambda values: lifted(function, a(values), b(values))

    def choice(self, shape, scope, depth):
        test, c = self.make(shape[: self.random.randint(0, len(shape))], scope, depth - 1)
        (yes, a), (no, b) = (self.make(shape, scope, depth) for _ in range(2))
        return (
            f"(if {test} > 0.31234 then {yes} else {no})",
            lambda v: lifted(lambda c, a, b: a if c > 0.31234 else b, c(v), a(v), b(v)),
        )

    def shared(self, shape, scope, depth):
        inner = self.random.choice([shape, self.any_shape()])
        value, x = self.make(inner, scope, depth)
        function, f = self.function([inner], shape, scope, depth)
        return f"({function} {value})", lambda values: f(values, x(values))

    def element(self, shape, scope, depth):
        length = self.random.choice(LENGTHS)
        vector, v = self.make((length, *shape), scope, depth)
        index, i = self.whole(length, scope, depth - 1)
        return f"({vector}[{index}])", lambda values: v(values)[i(values)]

    def functions(self, shape, scope, depth):
        length = self.random.choice(LENGTHS)
        vector, v = self.make((length,), scope, depth - 1)
        function, f = self.function([(), ()], shape, scope, depth - 1)
        index, i = self.whole(length, scope, depth - 1)
        return (
            f"((map {function} {vector})[{index}] u)",
            lambda values: f(values, v(values)[i(values)], values["u"]),
        )

    def source(self, length, scope, depth):
        """A vector to go through, and the shape of its elements."""
        element = self.any_shape()[1:]
        return *self.make((length, *element), scope, depth), element

    def mapping(self, shape, scope, depth):
        vector, v, element = self.source(shape[0], scope, depth - 1)
        function, f = self.function([element], shape[1:], scope, depth)
        return f"(map {function} {vector})", lambda values: [f(values, x) for x in v(values)]

    def zipping(self, shape, scope, depth):
        (left, a, first), (right, b, second) = (self.source(shape[0], scope, depth) for _ in "ab")
        function, f = self.function([first, second], shape[1:], scope, depth)
        return (
            f"(zipWith {function} {left} {right})",
            lambda values: [f(values, *two) for two in zip(a(values), b(values), strict=True)],
        )

    def accumulation(self, length, state, scope, depth):
        """The arguments of a fold, and all its states."""
        vector, v, element = self.source(length, scope, depth - 1)
        start, a = self.make(state, scope, depth - 1)
        function, f = self.step(state, element, scope, depth)
        return (
            f"{function} {start} {vector}",
            lambda values: states_of(f, values, a(values), v(values)),
        )

    def fold(self, shape, scope, depth):
        arguments, states = self.accumulation(self.random.choice(LENGTHS), shape, scope, depth)
        return f"(foldl {arguments})", lambda values: states(values)[-1]

    def running(self, shape, scope, depth):
        arguments, states = self.accumulation(shape[0], shape[1:], scope, depth)
        return f"(scanl {arguments})", states

    def pair_fold(self, shape, scope, depth):
        """Its states swap places, and it goes through records that hold a Bool."""
        vector, v = self.make((self.random.choice(LENGTHS),), scope, depth - 1)
        (left, a), (right, b) = (self.make(shape, scope, depth - 1) for _ in range(2))

        def fold(values):
            p, q = a(values), b(values)
            for x in v(values):
                p, q = (q, lifted(operator.add, p, x)) if x > 0.41234 else (p, q)
            return p

        records = f"(map (\\x -> {{size = x, big = x > 0.41234}}) {vector})"
        step = "(\\(p, q) r -> if r.big then (q, p + r.size) else (p, q))"
        return f"(first (foldl {step} ({left}, {right}) {records}))", fold

    def rearranged(self, shape, scope, depth):
        length, *rest = shape
        cut = self.random.randint(0, length)
        kind = self.random.choice(["reverse", "slice", "append", "transpose" if rest else "sort"])
        if kind == "append" and 0 < cut < length:
            (front, a), (back, b) = (
                self.make((n, *rest), scope, depth) for n in (cut, length - cut)
            )
            return f"(append {front} {back})", lambda values: a(values) + b(values)
        name, source, function = {
            "slice": (f"slice 2 {2 + length}", (length + 3, *rest), lambda v: v[2:-1]),
            "transpose": ("transpose", shape[::-1], lambda m: [*map(list, zip(*m, strict=True))]),
            "sort": ("sort", shape, sorted),
        }.get(kind, ("reverse", shape, lambda v: v[::-1]))
        vector, v = self.make(source, scope, depth)
        return f"({name} {vector})", lambda values: function(v(values))

    def read(self, shape, scope, depth):
        (name,) = (name for name in TRACES if TRACES[name] == shape)
        point, k = self.whole(len(GRID), scope, depth - self.random.choice([0, 9]))
        return f"({name} ({point} / {STEPS}))", lambda values: values[name][k(values)]

    def dated(self, shape, scope, depth):
        """A map over fixed times in no order, which reads a scan."""
        points = self.random.choices(range(len(GRID)), k=shape[0])
        state = self.any_shape()[:1]
        trace, states = self.trace(state, scope, depth - 1)
        function, f = self.function([state], shape[1:], scope, depth)
        return (
            f"(let p = {trace} in map (\\t -> {function} (p t)) {[GRID[k] for k in points]})",
            lambda values: [f(values, x) for x in map(states(values).__getitem__, points)],
        )

    def trace(self, state, scope, depth):
        name, element = self.random.choice(list(TRACES.items()))
        start, a = self.make(state, scope, depth)
        function, f = self.step(state, element, scope, depth)
        return f"(scan {name} {start} {function})", lambda v: states_of(f, v, a(v), v[name])

    def scan(self, shape, scope, depth):
        trace, states = self.trace(shape, scope, depth - 1)
        point, k = self.whole(len(GRID), scope, depth - 1)
        return f"({trace} ({point} / {STEPS}))", lambda values: states(values)[k(values)]
