"""Estimates in rows, as text and as HTML."""

import html
import math


def rounded(value: float, error: float) -> tuple[str, str]:
    """Both to the error's second digit."""
    if not 0 < error < math.inf or not math.isfinite(value):
        return f"{value:.15g}", "" if error == 0 else str(error)
    places = 1 - math.floor(math.log10(error))
    if not -6 <= places <= 12:
        return f"{value:.6g}", f"{error:.2g}"
    return f"{value:.{max(places, 0)}f}", f"{error:.{max(places, 0)}f}"


def _used(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Without the columns that have nothing under their heading."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return list(zip(*columns, strict=True))


def as_text(rows: list[tuple[str, ...]]) -> str:
    """The first row has the headings."""
    rows = _used(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def as_html(rows: list[tuple[str, ...]]) -> str:
    """The same as a table."""
    lines = []
    for i, row in enumerate(_used(rows)):
        tags = ["th" if 0 in (i, j) else "td" for j in range(len(row))]
        cells = (f"<{tag}>{html.escape(cell)}</{tag}>" for tag, cell in zip(tags, row, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(lines)}</table>"
