"""Random expressions over numbers, masks and vectors.

An expression is its SPL text, and its meaning: a function from the values of the names in scope to
its own value. A scope gives each name's kind, which is a shape, or a shape that follows a word such
as "mask".
"""

import functools
import itertools
import math
import operator
import random
import re

import meaning
from meaning import choose, lifted, states_of, wave

# Lowering unrolls up to four elements.
# The longest is enough for a kernel to cut a loop in two.
LENGTHS = [1, 2, 3, 4, 5, 5, 5, 6, 9, 16]


def damp(old, new):
    return old / 2 + wave(new) / 4


class Vectors:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"x{i}" for i in itertools.count())

    def chance(self, probability):
        return self.random.random() < probability

    def any_shape(self):
        return tuple(self.random.choices(LENGTHS, k=self.random.choice([0, 0, 0, 1, 1, 1, 2])))

    def recent(self, names):
        """Mostly one of the innermost, so that loops depend on one another."""
        return self.random.choices(names, weights=[2**i for i in range(len(names))])[0]

    def forms(self, shape):
        forms = [self.unary, self.binary, self.binary, self.choice, self.shared, self.masked]
        forms += [self.fold, self.pair_fold]
        if len(shape) < 2:
            forms += [self.element, self.functions]
        if shape:
            forms += [self.mapping] * 2 + [self.zipping, self.running, self.rearranged]
        return forms

    def make(self, shape, scope, depth):
        if depth <= 0:
            return self.leaf(shape, scope)
        return self.random.choice(self.forms(shape))(shape, scope, depth - 1)

    def leaf(self, shape, scope):
        names = [name for name in scope if scope[name] == shape]
        if names and self.chance(0.85):
            name = self.recent(names)
            return name, operator.itemgetter(name)
        if not shape:
            number = round(self.random.uniform(0.1, 2), 3)
            return str(number), lambda _: number
        if len(shape) == 1 and self.chance(0.7):
            text, x = self.leaf((), scope)
            return (
                f"(wave (range {shape[0]} - {text}))",
                lambda values: [wave(i - x(values)) for i in range(shape[0])],
            )
        if len(shape) > 1 and self.chance(0.7):
            text, row = self.leaf(shape[1:], scope)
            return (
                f"(map (\\i -> wave (i + {text})) (range {shape[0]}))",
                lambda v: [lifted(lambda i, x: wave(i + x), i, row(v)) for i in range(shape[0])],
            )
        items = [self.leaf(shape[1:], scope) for _ in range(shape[0])]
        text = ", ".join(text for text, _ in items)
        return f"[{text}]", lambda values: [item(values) for _, item in items]

    def applied(self, table, *operands):
        form, function = self.random.choice(list(table.items()))
        return (
            f"({form.format(*(text for text, _ in operands))})",
            lambda values: lifted(function, *(operand(values) for _, operand in operands)),
        )

    def parameters(self, kinds, scope):
        """New names, the scope with them, and a function that adds their values to the others."""
        names = [next(self.names) for _ in kinds]

        def bind(values, arguments):
            return values | dict(zip(names, arguments, strict=True))

        return names, scope | dict(zip(names, kinds, strict=True)), bind

    def using(self, names, shape, scope, depth):
        """An expression in which these names mostly matter, as dead code would test little."""
        expression = self.make(shape, scope, depth)
        for name in names:
            if not re.search(rf"\b{name}\b", expression[0]) and self.chance(0.7):
                expression = self.applied(meaning.BINARY, expression, self.use(name, shape, scope))
        return expression

    def use(self, name, shape, scope):
        """An expression that depends on the name, and is a number or has that shape."""
        kind, value = scope[name], operator.itemgetter(name)
        if kind[:1] == ("mask",):
            name, kind = f"(indicator {name})", kind[1:]
        return self.reduced((name, value), () if kind == shape else kind)

    def reduced(self, expression, shape):
        if not shape:
            return expression
        text, v = expression
        if len(shape) == 1 and self.chance(0.5):
            return f"(mean {text})", lambda values: sum(v(values)) / shape[0]
        index, i = self.whole(shape[0], {"u": ()}, 0)
        element = f"({text}[{index}])", lambda values: v(values)[i(values)]
        return self.reduced(element, shape[1:])

    def function(self, kinds, shape, scope, depth):
        """Its meaning takes the values in scope, and then the arguments."""
        names, inner, bind = self.parameters(kinds, scope)
        text, body = self.using(names[:2], shape, inner, depth)
        return f"(\\{' '.join(names)} -> {text})", lambda values, *rest: body(bind(values, rest))

    def step(self, kinds, scope, depth):
        """A function whose first parameter is a state. The wave keeps that small, and the sum keeps
        every step in play."""
        text, call = self.function(kinds, kinds[0], scope, depth)
        rest = " ".join(f"b{i}" for i in range(1, len(kinds)))
        return (
            f"(\\a {rest} -> a / 2 + wave ({text} a {rest}) / 4)",
            lambda values, a, *others: lifted(damp, a, call(values, a, *others)),
        )

    def whole(self, count, scope, depth):
        """A whole number below `count`, or NaN."""
        if self.chance(0.2):
            number = self.random.randrange(count)
            return str(number), lambda _: number
        text, x = self.make((), scope, depth)
        return (
            f"(mod (floor (7.1 * {text} + 0.0123456)) {count})",
            lambda values: meaning.whole_below(count, x(values)),
        )

    def index(self, length, scope, depth):
        """Now and then it is out of range, or fractional."""
        text, i = self.whole(length, scope, depth)
        if self.chance(0.9):
            return text, i
        scale, shift = self.random.choice([(1, 1), (1, -1), (0.5, 0)])
        return f"{scale} * {text} + {shift}", lambda values: scale * i(values) + shift

    def mask(self, shape, scope, depth):
        names = [name for name in scope if scope[name] == ("mask", *shape)]
        if names and self.chance(0.3):
            name = self.recent(names)
            return name, operator.itemgetter(name)
        other = self.random.choice([shape, ()])
        if depth > 0 and self.chance(0.3):
            operands = (self.mask(each, scope, depth - 1) for each in (shape, other))
            return self.applied(meaning.LOGIC, *operands)
        operand = self.make(shape, scope, depth)
        if self.chance(0.1):
            operand = self.applied(meaning.PARTIAL, operand)
        if self.chance(0.3):
            return self.applied(meaning.RELATIONS, operand, self.make(other, scope, depth - 1))
        return self.applied(meaning.TESTS, operand)

    def unary(self, shape, scope, depth):
        table = meaning.PARTIAL if self.chance(0.2) else meaning.UNARY
        return self.applied(table, self.make(shape, scope, depth))

    def binary(self, shape, scope, depth):
        shapes = self.random.choice([(shape, shape), (shape, ()), ((), shape)])
        return self.applied(meaning.BINARY, *(self.make(each, scope, depth) for each in shapes))

    def choice(self, shape, scope, depth):
        condition = self.mask(shape[: self.random.randint(0, len(shape))], scope, depth - 1)
        sides = (self.make(shape, scope, depth) for _ in range(2))
        return self.applied({"if {} then {} else {}": choose}, condition, *sides)

    def shared(self, shape, scope, depth):
        inner = self.random.choice([shape, self.any_shape()])
        value, x = self.make(inner, scope, depth)
        function, f = self.function([inner], shape, scope, depth)
        return f"({function} {value})", lambda values: f(values, x(values))

    def masked(self, shape, scope, depth):
        """A mask with a name, which is counted and may choose as well."""
        value, c = self.mask(shape, scope, depth)
        function, f = self.function([("mask", *shape)], shape, scope, depth)
        return (
            f"((\\c -> indicator c + {function} c) {value})",
            lambda values: lifted(operator.add, mask := c(values), f(values, mask)),
        )

    def element(self, shape, scope, depth):
        length = self.random.choice(LENGTHS)
        vector, v = self.make((length, *shape), scope, depth)
        index, i = self.index(length, scope, depth - 1)
        return f"({vector}[{index}])", lambda values: meaning.element(v(values), i(values), shape)

    def functions(self, shape, scope, depth):
        length = self.random.choice(LENGTHS)
        vector, v = self.make((length,), scope, depth - 1)
        function, f = self.function([(), ()], shape, scope, depth - 1)
        index, i = self.index(length, scope, depth - 1)
        return (
            f"((map {function} {vector})[{index}] u)",
            lambda values: meaning.element(
                [f(values, x, values["u"]) for x in v(values)], i(values), shape
            ),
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
        (left, a, first), (right, b, second) = (
            self.source(shape[0], scope, depth - 1) for _ in range(2)
        )
        function, f = self.function([first, second], shape[1:], scope, depth)
        return (
            f"(zipWith {function} {left} {right})",
            lambda values: [f(values, *two) for two in zip(a(values), b(values), strict=True)],
        )

    def accumulation(self, length, state, scope, depth):
        """The arguments of a fold, and all its states."""
        vector, v, element = self.source(length, scope, depth - 1)
        start, a = self.make(state, scope, depth - 1)
        function, f = self.step([state, element], scope, depth)
        return (
            f"{function} {start} {vector}",
            lambda values: states_of(functools.partial(f, values), a(values), v(values)),
        )

    def fold(self, shape, scope, depth):
        length = self.random.choice(LENGTHS)
        if not shape and self.chance(0.4):
            vector, v = self.make((length,), scope, depth)
            name, reduce = self.random.choice(
                [
                    ("mean", lambda v: sum(v) / length),
                    ("maximum", lambda v: functools.reduce(meaning.most, v)),
                    ("minimum", lambda v: functools.reduce(meaning.least, v)),
                    ("product $ squash", lambda v: math.prod(map(meaning.squash, v))),
                ]
            )
            return f"({name} {vector})", lambda values: reduce(v(values))
        arguments, states = self.accumulation(length, shape, scope, depth)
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
                big, grown = meaning.above(x, 0.41234), lifted(operator.add, p, x)
                p, q = lifted(choose, big, q, p), lifted(choose, big, grown, q)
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
            "sort": ("sort", shape, meaning.ordered),
        }.get(kind, ("reverse", shape, lambda v: v[::-1]))
        vector, v = self.make(source, scope, depth)
        return f"({name} {vector})", lambda values: function(v(values))
