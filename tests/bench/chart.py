"""Draws a run's ratios as SVG: a bar for each peer, from 1 on a logarithmic axis."""

import math
import statistics
from xml.sax.saxutils import escape

WIDTH, LEFT, RIGHT, TOP = 720, 190, 650, 84
ROW, BAR, GAP, FOOT = 20, 14, 12, 26
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {"tuned C": "#0072b2", "JAX": "#e69f00", "Numba": "#009e73", "QuantLib": "#cc79a7"}
OTHER_COLOUR, INK, FAINT_INK, RULE = "#999999", "#222222", "#666666", "#e2e2e2"
LEGEND = "Bars are medians and lines are ranges. Left of 1×, SPL is slower."


def text(x, y, words, anchor="start", style=""):
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def line(x1, y1, x2, y2, colour):
    return f'<path d="M{x1:.1f} {y1}L{x2:.1f} {y2}" stroke="{colour}"/>'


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

    faint, height = f'fill="{FAINT_INK}"', y + FOOT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 28, "How many times faster SPL is", style='font-size="17" font-weight="bold"'),
        text(16, 48, LEGEND, style=faint),
        *(line(place(t), TOP - 4, place(t), y - 8, INK if t == 1 else RULE) for t in ticks),
        *(text(place(t), TOP - 10, times(t), "middle", faint) for t in ticks),
        *marks,
        text(16, height - 12, machine, style=faint),
        "</svg>\n",
    ]
    return "\n".join(parts)
