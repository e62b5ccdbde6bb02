"""A particle filter for stochastic volatility, on made-up daily returns in per cent."""

import json
import math
import random
from statistics import NormalDist

import libraries
from measure import BenchmarkError, Workload, peer, processors, report_of, scaled
from monte_carlo import PROGRAMS

ISLANDS, PARTICLES, DATES = 32, 32_768, 250
MEAN, PERSISTENCE, NOISE = TERMS = -0.6, 0.9, 0.3
SPREAD = NOISE / math.sqrt(1 - PERSISTENCE**2)
# Times the root of the particles, about one island's error in the log likelihood.
ERROR = 10


def made_up_returns():
    normal = random.Random(1).gauss
    level = normal(MEAN, SPREAD)
    for _ in range(DATES):
        level = normal(MEAN + PERSISTENCE * (level - MEAN), NOISE)
        yield round(normal(0, math.exp(level / 2)), 4)


def log_likelihood(returns, nodes=81):
    """By the same recursion on a grid, where the trapezoid rule is all but exact."""
    gap = 12 * SPREAD / (nodes - 1)
    grid = [MEAN + gap * (i - nodes // 2) for i in range(nodes)]
    moves = [
        [NormalDist(MEAN + PERSISTENCE * (a - MEAN), NOISE).pdf(b) for a in grid] for b in grid
    ]
    chances, total = [NormalDist(MEAN, SPREAD).pdf(level) * gap for level in grid], 0
    for observed in returns:
        chances = [
            gap
            * sum(map(float.__mul__, row, chances))
            * NormalDist(0, math.exp(h / 2)).pdf(observed)
            for h, row in zip(grid, moves, strict=True)
        ]
        likelihood = sum(chances)
        chances = [chance / likelihood for chance in chances]
        total += math.log(likelihood)
    return total


def workload(build):
    particles = math.ceil(scaled(PARTICLES) / 1024) * 1024
    returns = list(made_up_returns())
    reference = log_likelihood(returns)

    def rate(name, report, islands=ISLANDS, output=0):
        found, error = report["outputs"][output]["mean"], ERROR / math.sqrt(particles)
        if not abs(found - reference) <= 4.5 * error / math.sqrt(islands) + error**2:
            raise BenchmarkError(f"{name}: the log likelihood is {found}, not {reference}")
        return islands * particles * DATES / report["seconds"]["run"] / 1e6

    def time_spl(*options):
        words = [PROGRAMS / "filter.spl", "volatility", *TERMS, json.dumps(returns), "--dt=1"]
        settings = [f"--paths={ISLANDS * particles}", "--format=json", *options]
        return rate("SPL", report_of(build / "splc", "run", *words, *settings), output=1)

    def time_c(name, *vector_functions):
        program = peer(build, name, vector_functions)
        return rate(name, report_of(program, ISLANDS * particles, DATES, *TERMS, *returns))

    def time_particles():
        islands = len(processors())
        report = libraries.ask("particles", "filter", islands, particles, *TERMS, returns)
        return rate("particles", report, islands)

    return Workload(
        title=f"stochastic volatility over {DATES} dates, on {ISLANDS} islands of {particles:,}",
        unit="million particle-steps a second",
        is_rate=True,
        contenders={
            "SPL": time_spl,
            "SPL f32": lambda: time_spl("--precision=f32"),
            "plain C": lambda: time_c("filter_plain"),
            "tuned C": lambda: time_c("filter_tuned", "exp", "log", "sin", "cos"),
            "particles": time_particles,
        },
    )
