"""Random programs whose paths are continuous in `a`, `b` and the vector `p`.

Values pass through bounded functions wherever they feed back, so differences keep their digits.
"""

import random
from dataclasses import dataclass, replace

# The shorter is unrolled, and the longer is a loop.
LENGTHS = 3, 6
UNARY = [
    "sin {}",
    "cos {}",
    "tanh {}",
    "normalCdf {}",
    "exp (sin {})",
    "log (2 + cos {})",
    "sqrt (1 + {}^2)",
    "tan (sin {})",
    "(2 + sin {})^1.5",
    "-{}",
]
BINARY = ["{} + {}", "{} - {}", "{} * sin {}", "{} / (2 + cos {})", "(1.5 + sin {}) ^ cos {}"]
KINKED = ["max {} (0.123 + sin {})", "min (0.321 - cos {}) {}", "abs ({} - 0.234 * cos {})"]


@dataclass(frozen=True)
class Scope:
    reals: tuple = ("a", "b", "z")
    vectors: tuple = ()  # names with their lengths
    indices: tuple = ()  # names with their bounds
    traces: tuple = ()  # names with their lengths, 0 for a scalar
    times: tuple = ("0.5", "0.8", "1", "u")
    depth: int = 3

    def deeper(self, **more):
        added = {field: getattr(self, field) + (item,) for field, item in more.items()}
        return replace(self, depth=self.depth - 1, **added)

    def holding(self, *reals):
        """The newest names are the likeliest to be used."""
        return replace(self, reals=self.reals[-3:] + reals * 2)


class Programs:
    def __init__(self, seed, parameters):
        self.random, self.parameters, self.names = random.Random(seed), parameters, 0

    def pick(self, *options):
        return self.random.choice(options)

    def name(self):
        self.names += 1
        return f"x{self.names}"

    def leaf(self, scope):
        options = [*scope.reals, f"p[{self.random.randrange(self.parameters)}]"]
        for index, bound in scope.indices:
            options += [f"p[{index} + {self.random.randrange(self.parameters - bound + 1)}]"] * 2
            options += [f"{name}[{index}]" for name, length in scope.vectors if length >= bound]
        options += [f"({name} {self.pick(*scope.times)})" for name, n in scope.traces if not n]
        return self.pick(*options)

    def real(self, scope):
        if scope.depth <= 0:
            return self.leaf(scope)
        forms = [self.arithmetic] * 4 + [self.reduced, self.indexed, self.folded]
        forms += [self.interpolated, self.branched] + [self.over_time] * 2 * bool(scope.traces)
        return f"({self.pick(*forms)(scope.deeper())})"

    def arithmetic(self, scope):
        form = self.pick(*UNARY, *BINARY * 3, *KINKED)
        return form.format(*(self.real(scope) for _ in range(form.count("{}"))))

    def branched(self, scope):
        """The side that is not taken may be NaN."""
        return f"if z > 0 then sqrt (z * (2 + sin {self.real(scope)})) else {self.real(scope)}"

    def reduced(self, scope):
        form = self.pick("mean {}", "sum (sin {})", "product (1 + sin {} / 3)", "maximum {}")
        return form.format(self.vector(scope, self.pick(*LENGTHS)))

    def indexed(self, scope):
        length = self.pick(*LENGTHS)
        index = self.pick(self.random.randrange(length), f"floor ({length} * u)")
        return f"{self.vector(scope, length)}[{index}]"

    def step(self, scope):
        state, x = self.name(), self.name()
        return (
            f"(\\{state} {x} -> sin {state} * 0.8 + {self.real(scope.holding(state, x))} * cos {x})"
        )

    def folded(self, scope):
        vector = self.vector(scope, self.pick(*LENGTHS))
        if self.pick(True, False):
            return f"foldl {self.step(scope)} {self.leaf(scope)} {vector}"
        old, older, x = self.name(), self.name(), self.name()
        new = f"tanh {older} + sin {x} * {self.real(scope.holding(old, older, x))}"
        return f"first (foldl (\\({old}, {older}) {x} -> ({new}, {old})) (a, b) {vector})"

    def interpolated(self, scope):
        length = self.pick(*LENGTHS)
        knots = f"(range {length} * {3 / length} - 1.2{self.pick('', '', ' + 0.1 * b')})"
        values, x = self.vector(scope, length), self.real(scope)
        rows = f"[{values}, {self.vector(replace(scope, depth=0), length)}]"
        return self.pick(
            f"interpolate {knots} {values} {x}",
            f"spline {knots} {values} {x}",
            f"interpolate2 [-1.1, 1.3] {knots} {rows} {self.leaf(scope)} {x}",
        )

    def over_time(self, scope):
        name, length = self.pick(*scope.traces)
        trace = f"{name}[{self.random.randrange(length)}]" if length else name
        time, total, date = self.pick(*scope.times), self.name(), self.name()
        dates = self.pick("(schedule 5 1)", "[1, 0.25, 0.6]")
        term = self.real(replace(scope.holding(total), times=(date,)))
        return self.pick(
            f"{self.pick('average', 'integral', 'runningMax')} (sin {trace}) {time}",
            f"scan {trace} {self.leaf(scope)} {self.step(replace(scope, traces=()))} {time}",
            f"foldl (\\{total} {date} -> sin ({total} + {trace} {date}) + {term}) b {dates}",
        )

    def vector(self, scope, length):
        start = self.random.randrange(self.parameters - length + 1)
        leaves = [f"slice {start} {start + length} p"]
        leaves += [name for name, own in scope.vectors if own == length] * 2
        leaves += [f"{name} {self.pick(*scope.times)}" for name, n in scope.traces if n == length]
        if scope.depth <= 0:
            return f"({self.pick(*leaves)})"
        forms = self.mapped, self.mapped, self.rearranged, self.scanned, self.transformed
        return f"({self.pick(*forms)(scope.deeper(), length)})"

    def mapped(self, scope, length):
        x, y = self.name(), self.name()
        if self.pick(True, False):
            inner = replace(scope, indices=(*scope.indices, (x, length)))
            return f"map (\\{x} -> sin ({x} + {self.real(inner)})) (range {length})"
        u, v = self.vector(scope, length), self.vector(scope, length)
        return f"zipWith (\\{x} {y} -> {x} + sin {y} * {self.real(scope.holding(x, y))}) {u} {v}"

    def rearranged(self, scope, length):
        vector = self.vector(scope, length)
        return self.pick(
            f"sort (sin (z * range {length} + {vector}))",
            f"reverse {vector}",
            f"append (slice 1 {length} {vector}) [{self.real(scope)}]",
        )

    def scanned(self, scope, length):
        if self.pick(True, False):
            return f"scanl {self.step(scope)} {self.leaf(scope)} {self.vector(scope, length)}"
        state, x = self.name(), self.name()
        inner = replace(scope.holding(x), vectors=((state, length),))
        new = f"sin {state} * cos {x} + tanh {self.vector(inner, length)}"
        over = self.vector(replace(scope, depth=0), self.pick(*LENGTHS))
        return f"foldl (\\{state} {x} -> {new}) {self.vector(scope, length)} {over}"

    def transformed(self, scope, length):
        v, i, j = self.name(), self.name(), self.name()
        cell = f"{v}[{i}] * {v}[{j}] + indicator ({i} == {j})"
        matrix = f"(map (\\{i} -> map (\\{j} -> {cell}) (range {length})) (range {length}))"
        product = f"matVec ({self.pick('cholesky', 'transpose')} {matrix})"
        u, w = self.vector(scope, length), self.vector(scope, length)
        return f"let {v} = sin {u} in {product} (cos {w})"

    def process(self, scope, length):
        state, t, dt, shock = (self.name() for _ in range(4))
        inner = replace(scope, depth=2, times=(t, f"({t} - {dt})"))
        if length:
            start, draw = self.vector(replace(scope, depth=1), length), f"draws {length} normal"
            drift = self.vector(replace(inner, vectors=((state, length), (shock, length))), length)
        else:
            start, draw = self.real(replace(scope, depth=1)), "normal"
            drift = self.real(inner.holding(state, shock))
        new = (
            f"{state} + sin {drift} * {dt} + {self.leaf(scope)} * sqrt {dt} * cos {state} * {shock}"
        )
        return f"iterate {start} $ \\{state} {t} {dt} -> fmap (\\{shock} -> {new}) ({draw})"

    def program(self, outputs):
        scope, lines = Scope(), ["model a b p = withTimes [1] $ do", "z <- normal", "u <- uniform"]
        for _ in range(self.random.randrange(3)):
            name, length = self.name(), self.pick(0, 0, *LENGTHS)
            lines.append(f"{name} <- {self.process(scope, length)}")
            scope = replace(scope, traces=(*scope.traces, (name, length)))
        ends = "".join(f" + {'mean' * bool(n)} ({name} 1)" for name, n in scope.traces)
        results = (f"{self.real(scope)} + a * b * mean p{ends}" for _ in range(outputs))
        return "\n  ".join([*lines, f"return [{', '.join(results)}]"]) + "\n"
