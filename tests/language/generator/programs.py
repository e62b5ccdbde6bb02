"""Adds distributions and processes, and makes whole programs.

A distribution's meaning is that of its sample, and raises DrawError if it really draws. An *open*
program gives back all that it binds, so that Python can go on from the same samples. The others
keep their processes to themselves, which lets the passes do more.
"""

import operator
import random
from dataclasses import dataclass, field

import meaning
from meaning import GRID, DrawError, lifted, states_of, trace_of
from traces import CLOCK, STATES, TIME, Traces
from vectors import damp

PARAMETERS = {"rate": (), "flag": ("mask",), "date": TIME, "dates": ("dates",)}
# In these, `{}` is a number from -1 to 1. A few are outside their domain on some paths.
SAMPLERS = [
    "normal",
    "normal",
    "normal",
    "uniform",
    "uniform",
    "fmap indicator (bernoulli (0.52 + {} / 2))",
    "exponential (2 + {})",
    "lognormal {} 0.3",
    "fmap (\\n -> n / 8) (poisson (9 + 8 * {}))",
    "gamma (0.95 + {}) 0.5",
    "beta (1.5 + {}) 2",
    "fmap squash (studentT (4 + {}))",
]
MODELS = [
    "brownian",
    "underlying 1 rate (0.3 + {} / 5)",
    "underlying (1.5 + {}) rate 0.2",
    "merton 1 rate 0.2 (2 + {}) (-0.1) 0.1",
    "heston 1 rate 0.04 2 0.05 0.6 ({} / 2)",
    "cir 0.3 1 0.2 (0.6 + {} / 4)",
    "localVol 1 rate (\\t s -> 0.3 + wave (s + t + {}) / 5)",
]
# More numbers than a path keeps in private memory.
LONG = 1100


def drawn(_values):
    raise DrawError


@dataclass
class Program:
    """`bindings` and `results` give each output's kind and meaning, in order."""

    body: str
    is_open: bool
    bindings: dict = field(default_factory=dict)
    results: dict = field(default_factory=dict)


class Programs(Traces):
    may_draw = True

    def small(self, form, scope, depth):
        return f"({form.format(f'(wave {self.make((), scope, depth - 1)[0]})')})", drawn

    def distribution(self, shape, scope, depth):
        forms = [self.certain]
        if self.may_draw:
            forms += [self.sampler] * 2
        if depth > 0:
            forms += [self.sequence] * 4 + [self.mixture]
            forms += [self.compound] if self.may_draw and not shape else []
        return self.random.choice(forms)(shape, scope, depth)

    def certain(self, shape, scope, depth):
        text, x = self.make(shape, scope, depth)
        return f"(return {text})", x

    def sampler(self, shape, scope, depth):
        if shape:
            return f"(draws {shape[0]} {self.distribution(shape[1:], scope, depth - 1)[0]})", drawn
        return self.small(self.random.choice(SAMPLERS), scope, depth)

    def compound(self, _shape, scope, depth):
        count, _ = self.whole(4, scope, depth - 1)
        return f"(compound {count} {self.distribution((), scope, depth - 1)[0]})", drawn

    def mixture(self, shape, scope, depth):
        condition = self.mask((), scope, depth - 1)
        sides = (self.distribution(shape, scope, depth - 1) for _ in range(2))
        return self.applied({"if {} then {} else {}": meaning.choose}, condition, *sides)

    def binding(self, scope, depth):
        """What may stand after `<-`, and the kind of its sample."""
        if self.chance(0.5):
            state = self.random.choice(STATES)
            return *self.process(state, scope, depth), ("trace", *state)
        shape = self.any_shape()
        return *self.distribution(shape, scope, depth), shape

    def sequence(self, shape, scope, depth):
        first, x, kind = self.binding(scope, depth - 1)
        (name,), inner, bind = self.parameters([kind], scope)
        rest, y = self.distribution(shape, inner, depth - 1)
        term, z = self.use(name, shape, inner)

        def sample(values):
            within = bind(values, [x(values)])
            return lifted(operator.add, y(within), z(within))

        return f"(do {{ {name} <- {first}; fmap (\\y -> y + {term}) {rest} }})", sample

    def process(self, shape, scope, depth):
        if self.may_draw and not shape and self.chance(0.3):
            return self.small(self.random.choice(MODELS), scope, depth)
        if self.may_draw and shape and self.chance(0.2):
            places = f"(range {shape[0]})"
            return f"(correlatedBrownian (map (\\i -> 0.6 ^ abs (i - {places})) {places}))", drawn
        start, a = self.make(shape, scope, depth - 1)
        names, inner, bind = self.parameters([shape, *CLOCK], scope)
        move, x = self.distribution(shape, inner, depth)
        push, y = self.make(shape, inner, depth - 1)

        def advance(values, state, clock):
            within = bind(values, [state, *clock])
            return lifted(lambda a, x, y: damp(a, x + y), state, x(within), y(within))

        def states(values):
            steps = meaning.clocks()[1:]
            return [a(values), *states_of(lambda s, c: advance(values, s, c), a(values), steps)]

        iterate = self.random.choice(["iterate", "iterateExact"])
        step = f"fmap (\\move -> {names[0]} / 2 + wave (move + {push}) / 4) {move}"
        return (
            f"({iterate} {start} (\\{' '.join(names)} -> {step}))",
            lambda values: trace_of(lambda: states(values), shape),
        )

    def long_vector(self, scope, depth):
        """It is read at a random place, so it has to be kept."""
        function, _ = self.function([()], (), scope, depth - 1)
        index, _ = self.whole(LONG, scope, depth - 1)
        body = f"let v = scanl (\\a x -> a / 2 + x) 0 z in mean (v * reverse v) + v[{index}]"
        return f"fmap (\\z -> {function} ({body})) (draws {LONG} normal)", drawn, ()

    def program(self, depth):
        scope = PARAMETERS | {"u": (), "w": ("trace",)}
        lines = ["u <- uniform", f"w <- withTimes {GRID} brownian"]
        bindings = {name: (scope[name], drawn) for name in ("u", "w")}
        for _ in range(self.random.randint(1, 3)):
            self.may_draw = self.chance(0.7)
            make = self.long_vector if self.chance(0.005) else self.binding
            text, x, kind = make(scope, self.random.randint(1, depth - 1))
            (name,), scope, _ = self.parameters([kind], scope)
            lines.append(f"{name} <- {text}")
            bindings[name] = kind, x

        is_open = self.chance(0.5)
        if not is_open:
            lines[1] = "w <- withTimes [1] brownian"
        fields, results = [], {}
        for name, (kind, _) in bindings.items() if is_open else []:
            value = f"map {name} {GRID}" if "trace" in kind else name
            fields.append(f"{name} = {value}")
        for i, name in enumerate(list(bindings)[2:]):
            shape = self.any_shape()
            text, results[f"e{i}"] = self.using([name], shape, scope, self.random.randint(2, depth))
            fields.append(f"e{i} = {text}")
        lines.append("return\n    { " + "\n    , ".join(fields) + "\n    }")
        return Program("".join(f"  {line}\n" for line in lines), is_open, bindings, results)


def program(seed):
    return Programs(seed).program(depth=4 if seed % 4 == 0 else 3)


def source(programs):
    """One entry, whose output `pN` is that of the program N."""
    head = " ".join(PARAMETERS)
    text = meaning.DEFINITIONS + "\n"
    text += "".join(f"program{n} {head} = do\n{each.body}\n" for n, each in programs.items())
    text += f"main {head} = do\n"
    text += "".join(f"  p{n} <- program{n} {head}\n" for n in programs)
    fields = ", ".join(f"p{n} = p{n}" for n in programs)
    return text + f"  return {{{fields}}}\n"


def arguments(seed):
    pick = random.Random(seed)
    return {
        "rate": round(pick.uniform(-0.1, 0.4), 3),
        "flag": pick.random() < 0.5,
        "date": pick.choice(GRID),
        "dates": pick.choices(GRID, k=5) if seed % 2 else sorted(pick.sample(GRID, 5)),
    }


def settings(seed):
    pick = random.Random(seed)
    return {
        "seed": seed,
        "dt": meaning.DT,
        "rng": pick.choice(["mwc64x"] * 6 + ["mrg32k3a", "sobol"]),
        "antithetic": pick.random() < 0.2,
        "half_steps": pick.random() < 0.1,
        "numbers_as_inputs": pick.random() < 0.2,
    }
