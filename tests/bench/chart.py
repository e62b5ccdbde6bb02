"""Draws a run's figures as SVG, on logarithmic axes."""

import itertools
import math
import statistics
from xml.sax.saxutils import escape

WIDTH, LEFT, RIGHT, TOP = 720, 190, 650, 84
ROW, BAR, GAP, FOOT = 20, 14, 12, 26
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {"tuned C": "#0072b2", "JAX": "#e69f00", "Numba": "#009e73", "QuantLib": "#cc79a7"}
OTHER_COLOUR, INK, FAINT_INK, RULE = "#999999", "#222222", "#666666", "#e2e2e2"
FAINT = f'fill="{FAINT_INK}"'
LEGEND = "Bars are medians and lines are ranges. Left of 1×, SPL is slower."


def text(x, y, words, anchor="start", style=""):
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def line(x1, y1, x2, y2, colour):
    return f'<path d="M{x1:.1f} {y1}L{x2:.1f} {y2}" stroke="{colour}"/>'


def page(title, legend, machine, height, marks):
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 28, title, style='font-size="17" font-weight="bold"'),
        text(16, 48, legend, style=FAINT),
        *marks,
        text(16, height - 12, machine, style=FAINT),
        "</svg>\n",
    ]
    return "\n".join(parts)


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.{2 if ratio < 1 else 3}g}×"


def ticks_around(low, high):
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    digits = (1, 2, 5) if high / low < 2000 else (1,)
    ticks = [digit * 10**power for power in powers for digit in digits]
    first, last = max(t for t in ticks if t <= low), min(t for t in ticks if t >= high)
    return [tick for tick in ticks if first <= tick <= last]


def draw(ratios, machine):
    """`ratios[workload][peer]` holds how many times faster SPL was in each round."""
    every = [ratio for peers in ratios.values() for rounds in peers.values() for ratio in rounds]
    ticks = ticks_around(min(1, *every), max(2, *every))

    def place(ratio):
        return LEFT + (RIGHT - LEFT) * math.log(ratio / ticks[0], ticks[-1] / ticks[0])

    marks, y = [], TOP
    for workload, peers in ratios.items():
        marks.append(text(16, y + 14, workload, style='font-weight="bold"'))
        for peer, rounds in peers.items():
            median, middle = statistics.median(rounds), y + ROW // 2
            start, end = sorted((place(1), place(median)))
            marks += [
                text(LEFT - 14, y + 14, peer, "end"),
                f'<rect x="{start:.1f}" y="{middle - BAR // 2}" width="{end - start:.1f}" '
                f'height="{BAR}" fill="{COLOURS.get(peer, OTHER_COLOUR)}"/>',
                line(place(min(rounds)), middle, place(max(rounds)), middle, INK),
                text(place(max(1, *rounds)) + 6, y + 14, times(median)),
            ]
            y += ROW
        y += GAP

    rules = [line(place(t), TOP - 4, place(t), y - 8, INK if t == 1 else RULE) for t in ticks]
    labels = [text(place(t), TOP - 10, times(t), "middle", FAINT) for t in ticks]
    return page("How many times faster SPL is", LEGEND, machine, y + FOOT, rules + labels + marks)


def decades(values):
    return range(math.floor(math.log10(min(values))), math.ceil(math.log10(max(values))) + 1)


def draw_convergence(curves, machine):
    """`curves[method]` holds (seconds, standard error) for growing numbers of paths."""
    left, right, bottom = 70, 560, 380
    across, down = map(
        decades, zip(*(p for points in curves.values() for p in points), strict=True)
    )

    def place(seconds, error):
        x = left + (right - left) * (math.log10(seconds) - across[0]) / (len(across) - 1)
        return x, round(bottom - (bottom - TOP) * (math.log10(error) - down[0]) / (len(down) - 1))

    marks = []
    for power in across:
        x, _ = place(10.0**power, 1)
        marks += [
            line(x, TOP, x, bottom, RULE),
            text(x, bottom + 18, f"{10.0**power:g} s", "middle", FAINT),
        ]
    for power in down:
        _, y = place(1, 10.0**power)
        marks += [line(left, y, right, y, RULE), text(left - 8, y + 4, f"1e{power}", "end", FAINT)]
    for i, ((method, points), colour) in enumerate(
        zip(curves.items(), COLOURS.values(), strict=False)
    ):
        places = [place(*point) for point in points]
        marks += [line(*a, *b, colour) for a, b in itertools.pairwise(places)]
        for x, y in [*places, (right + 20, TOP + ROW * i)]:
            marks.append(f'<circle cx="{x:.1f}" cy="{y}" r="3.5" fill="{colour}"/>')
        marks.append(text(right + 30, TOP + ROW * i + 4, method))
    legend = "The Asian option. Each point has four times the paths of the one before."
    return page("Standard error against time", legend, machine, bottom + 2 * FOOT, marks)
