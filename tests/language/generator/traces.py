"""Adds times and traces to the expressions.

A name of the kind ("trace", *shape) is a trace, and one of the kind TIME is a time on the grid: a
date, or the time that a step produces. Every fixed time lies on GRID.
"""

import functools
import math
import operator

import meaning
from meaning import GRID, choose, lifted, states_of, trace_of
from vectors import LENGTHS, Vectors

TIME = ("time",)
# A step's time, and its length.
CLOCK = [TIME, ("step",)]
STATES = [(), (), (), (2,), (5,)]


def first_time(hit, now):
    (t, _), holds = now
    return choose(meaning.above(math.inf, hit), hit, choose(holds, t, math.inf))


# The prelude's scans: a form, its start, its step, and what it makes of its state. A step gets the
# state, and the clock with the value.
SUMMARIES = [
    ("runningMax {}", -math.inf, lambda a, now: meaning.most(a, now[1]), float),
    ("runningMin {}", math.inf, lambda a, now: meaning.least(a, now[1]), float),
    (
        "runningMin (-1.2 * exp (wave {}))",
        math.inf,
        lambda a, now: meaning.least(a, -1.2 * meaning.exp(meaning.wave(now[1]))),
        float,
    ),
    (
        "runningMax (0.7 * exp (squash {}))",
        -math.inf,
        lambda a, now: meaning.most(a, 0.7 * meaning.exp(meaning.squash(now[1]))),
        float,
    ),
    ("average {}", (), lambda a, now: (*a, (now[0][0], now[1])), meaning.average),
    (
        "average (exp (wave {}) / 3)",
        (),
        lambda a, now: (*a, (now[0][0], meaning.exp(meaning.wave(now[1])) / 3)),
        meaning.average,
    ),
    (
        "integral {}",
        (0, 0),
        lambda a, now: (a[0] + (a[1] + now[1]) * (now[0][1] / 2), now[1]),
        operator.itemgetter(0),
    ),
]
EVENTS = [
    ("indicator (ever {})", 0, lambda a, now: meaning.either(a, now[1]), float),
    ("min 2 (firstTime {})", math.inf, first_time, lambda t: meaning.least(2, t)),
]


class Traces(Vectors):
    def forms(self, shape):
        forms = super().forms(shape) + [self.named_trace, self.dated_fold]
        if len(shape) < 2:
            forms += [self.read] * 5
        return forms + ([self.dated_map] * 2 if shape else [])

    def leaf(self, shape, scope):
        if ("trace", *shape) in scope.values() and self.chance(0.35):
            return self.read(shape, scope, 0)
        times = [name for name in scope if scope[name] in CLOCK]
        if times and not shape and self.chance(0.15):
            name = self.recent(times)
            return name, operator.itemgetter(name)
        return super().leaf(shape, scope)

    def use(self, name, shape, scope):
        kind = scope[name]
        if kind in CLOCK:
            trace = self.recent([each for each in scope if scope[each][:1] == ("trace",)])
            time, t, kind = name, operator.itemgetter(name), scope[trace]
        elif kind[:1] == ("trace",):
            trace, (time, t) = name, self.time(scope, 0)
        else:
            return super().use(name, shape, scope)
        read = f"({trace} {time})", lambda values: values[trace](t(values))
        return self.reduced(read, () if kind[1:] == shape else kind[1:])

    def time(self, scope, depth):
        steps = [name for name in scope if scope[name] == CLOCK[1]]
        if steps and self.chance(0.35):
            return self.near_step(self.recent(steps), scope)
        times = [name for name in scope if scope[name] == TIME]
        if times and self.chance(0.6):
            name = self.recent(times)
            return name, operator.itemgetter(name)
        if self.chance(0.6):
            point = self.random.choice(GRID + GRID[-2:])
            return str(point), lambda _: point
        if self.chance(0.3):
            index, i = self.whole(len(GRID), scope, depth - 1)
            return f"({GRID}[{index}])", lambda values: meaning.element(GRID, i(values), ())
        # With `u` it is no fixed time. The wider range goes past both ends of the grid.
        text, x = self.make((), scope, depth - 1)
        reach = self.random.choice([0.49, 0.49, 0.49, 0.52])
        return (
            f"(0.5 + {reach} * wave (3 * u - {text}))",
            lambda values: 0.5 + reach * meaning.wave(3 * values["u"] - x(values)),
        )

    def near_step(self, step, scope):
        names = list(scope)
        time = names[names.index(step) - 1]
        form, function = self.random.choice(
            [
                ("{0} - {1}", operator.sub),
                ("{0} - {1}", operator.sub),
                ("{0} / 2", lambda t, _: t / 2),
                ("1 - {0}", lambda t, _: 1 - t),
                ("max 0 ({0} - 0.3123)", lambda t, _: max(0, t - 0.3123)),
                ("min 1 ({0} + 0.2123)", lambda t, _: min(1, t + 0.2123)),
            ]
        )
        return f"({form.format(time, step)})", lambda values: function(values[time], values[step])

    def dates(self, length):
        """Fixed times: rising, falling or in no order, and some repeated."""
        if length == 5 and self.chance(0.4):
            return "dates", operator.itemgetter("dates")
        dates = self.random.choices(GRID, k=length)
        if self.chance(0.6):
            dates.sort(reverse=self.chance(0.3))
        return str(dates), lambda _: dates

    def read(self, shape, scope, depth):
        trace, p = self.trace(shape, scope, depth)
        time, t = self.time(scope, depth)
        return f"({trace} {time})", lambda values: p(values)(t(values))

    def named_trace(self, shape, scope, depth):
        """One trace, which may then be read in several ways."""
        state = self.random.choice(STATES)
        trace, p = self.trace(state, scope, depth)
        function, f = self.function([("trace", *state)], shape, scope, depth)
        return f"({function} {trace})", lambda values: f(values, p(values))

    def dated_map(self, shape, scope, depth):
        dates, v = self.dates(shape[0])
        function, f = self.function([TIME], shape[1:], scope, depth)
        return f"(map {function} {dates})", lambda values: [f(values, t) for t in v(values)]

    def dated_fold(self, shape, scope, depth):
        dates, v = self.dates(self.random.choice(LENGTHS))
        start, a = self.make(shape, scope, depth - 1)
        function, f = self.step([shape, TIME], scope, depth)
        return (
            f"(foldl {function} {start} {dates})",
            lambda values: functools.reduce(functools.partial(f, values), v(values), a(values)),
        )

    def trace(self, shape, scope, depth):
        names = [name for name in scope if scope[name] == ("trace", *shape)]
        if names and (depth <= 0 or self.chance(0.25)):
            name = self.recent(names)
            return name, operator.itemgetter(name)
        forms = [self.scan, self.scan, self.scan, self.swapping, self.pointwise]
        if not shape:
            forms += [self.summary, self.summary, self.event]
        return self.random.choice(forms if depth > 0 else [self.scan])(shape, scope, depth - 1)

    def lifted_trace(self, table, *operands):
        form, function = self.random.choice(list(table.items()))

        def trace(values):
            traces = [operand(values) for _, operand in operands]
            return lambda t: lifted(function, *(p(t) for p in traces))

        return f"({form.format(*(text for text, _ in operands))})", trace

    def pointwise(self, shape, scope, depth):
        operands = self.trace(shape, scope, depth), self.trace((), scope, depth)
        return self.lifted_trace(meaning.BINARY, *operands)

    def scan(self, shape, scope, depth):
        element = self.random.choice(STATES) if depth > 0 else ()
        source, p = self.trace(element, scope, depth)
        start, a = self.make(shape, scope, depth - 1)
        function, f = self.step([shape, element, *CLOCK], scope, depth)

        def states(values):
            read = p(values)
            return states_of(lambda x, c: f(values, x, read(c[0]), *c), a(values), meaning.clocks())

        return (
            f"(scanTimed {source} {start} {function})",
            lambda values: trace_of(lambda: states(values), shape),
        )

    def swapping(self, shape, scope, depth):
        """A scan of two states, each of which needs the other's old value."""
        source, p = self.trace((), scope, depth)
        (left, a), (right, b) = (self.make(shape, scope, depth - 1) for _ in range(2))
        form, function = self.random.choice(
            [("(q, p)", lambda p, q, _: (q, p)), ("(q / 2 + x, p)", lambda p, q, x: (q / 2 + x, p))]
        )

        def step(state, x):
            return [lifted(lambda *old, i=i: function(*old)[i], *state, x) for i in range(2)]

        def states(values):
            both = states_of(step, (a(values), b(values)), map(p(values), GRID))
            return [first for first, _ in both]

        return (
            f"(first (scan {source} ({left}, {right}) (\\(p, q) x -> {form})))",
            lambda values: trace_of(lambda: states(values), shape),
        )

    def from_prelude(self, scans, source, p):
        form, start, step, finish = self.random.choice(scans)

        def states(values):
            moments = zip(meaning.clocks(), map(p(values), GRID), strict=True)
            return [*map(finish, states_of(step, start, moments))]

        return f"({form.format(source)})", lambda values: trace_of(lambda: states(values), ())

    def summary(self, _shape, scope, depth):
        return self.from_prelude(SUMMARIES, *self.trace((), scope, depth))

    def event(self, _shape, scope, depth):
        source = self.trace((), scope, depth)
        if self.chance(0.2):
            source = self.lifted_trace(meaning.PARTIAL, source)
        return self.from_prelude(EVENTS, *self.lifted_trace(meaning.TESTS, source))
