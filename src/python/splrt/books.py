"""Books of trades: a DataFrame or a dict of arrays in, and the same with its results out."""

from __future__ import annotations

import importlib.util
import re
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import totals
from .arguments import option_text
from .errors import ArgumentError, quietly, warn

if TYPE_CHECKING:
    from .program import Program


class Priced:
    """What a batch gave: each column's pieces, with the rows that they fill, and the errors."""

    def __init__(self, stretches: Mapping[int, Any], errors: dict[int, str]) -> None:
        self.pieces: dict[str, list[tuple[Any, NDArray[Any]]]] = {}
        self.errors = errors
        for first, columns in stretches.items():
            for name, cells in columns:
                is_words = isinstance(cells, list)
                values = np.array(cells, object) if is_words else np.frombuffer(cells)
                self.pieces.setdefault(name, []).append((slice(first, first + len(values)), values))

    def add(self, part: Priced, rows: NDArray[np.intp]) -> None:
        """Takes in the batch of those rows."""
        for name, pieces in part.pieces.items():
            self.pieces.setdefault(name, []).extend((rows[where], cells) for where, cells in pieces)
        self.errors |= {int(rows[row]): text for row, text in part.errors.items()}

    def column(self, name: str, rows: int) -> NDArray[Any]:
        """A row that lacks it has NaN or None."""
        first = self.pieces[name][0][1]
        if len(first) == rows:
            return first
        whole = np.full(rows, None if first.dtype == object else np.nan)
        for where, cells in self.pieces[name]:
            whole[where] = cells
        return whole


def _match(wanted: str, names: Iterable[Any]) -> Any:
    """As splc matches a column: exactly, or else whatever its case, spaces and `_`."""

    def plain(name: object) -> str:
        return str(name).lower().replace(" ", "").replace("_", "")

    names = list(names)
    found = [name for name in names if name == wanted] or [
        name for name in names if plain(name) == plain(wanted)
    ]
    if len(found) > 1:
        raise ArgumentError(f"error: `{found[0]}` and `{found[1]}` both match `{wanted}`")
    return found[0] if found else None


def _is_frame(book: Any) -> bool:
    return "pandas" in sys.modules and isinstance(book, sys.modules["pandas"].DataFrame)


def _rows(book: Any) -> int:
    if _is_frame(book):
        return len(book)
    if not isinstance(book, Mapping) or not all(hasattr(x, "__len__") for x in book.values()):
        raise ArgumentError("error: a book is a DataFrame, or a dict of arrays")
    if len(lengths := {len(cells) for cells in book.values()}) > 1:
        raise ArgumentError(f"error: the book's columns differ in length: {sorted(lengths)}")
    indexes = [cells.index for cells in book.values() if hasattr(cells, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ArgumentError("error: the book's Series differ in their index, so make a DataFrame")
    return max(lengths, default=0)


def _totals(book: Any, rows: int) -> list[int]:
    columns = [cells for _, cells in book.items()]
    if _is_frame(book) and book.index.dtype.kind in "OUT":
        columns += map(book.index.get_level_values, range(book.index.nlevels))
    return totals.find(columns, rows)


def as_frame(columns: dict[str, Any]) -> Any:
    """It stays a dict where there is no pandas."""
    if not importlib.util.find_spec("pandas"):
        return columns
    import pandas

    return pandas.DataFrame(columns)


def columns_for(parameters: Iterable[str], book: Any, arguments: Iterable[str]) -> dict[str, Any]:
    """The cells of each parameter that the book supplies."""
    _rows(book)
    parameters = list(parameters)
    found = {}
    for name in parameters:
        others = [heading for heading in book if heading == name or heading not in parameters]
        if (heading := _match(name, others)) is None:
            continue
        if name in arguments:
            raise ArgumentError(f"error: `{name}` is given both by a column and as an argument")
        found[name] = book[heading]
    return found


def join(book: Any, priced: Priced) -> Any:
    """The book with its results."""
    rows = _rows(book)
    added: dict[str, Any] = {name: priced.column(name, rows) for name in priced.pieces}
    if found := _totals(book, rows):
        priced.errors |= dict.fromkeys(found, "this row is a total, and no trade")
        for cells in added.values():
            cells[found] = np.nan
    if "error" in added:
        raise ArgumentError("error: a batch has a column `error`, so no output may have that name")
    texts = {text: code for code, text in enumerate(dict.fromkeys(["", *priced.errors.values()]))}
    codes = np.zeros(rows, np.min_scalar_type(-len(texts)))
    codes[list(priced.errors)] = [texts[text] for text in priced.errors.values()]
    if priced.errors:
        row = min(priced.errors)
        warn(f"{len(priced.errors)} of {rows} rows failed, first row {row}: {priced.errors[row]}")

    def heading(name: Any) -> Any:
        own = name
        while own in added or own == "error" or (own != name and own in book):
            own = f"{own}_input"
        return own

    if not _is_frame(book):
        kept = {heading(name): np.asarray(cells, _kind(cells)) for name, cells in book.items()}
        return kept | added | {"error": np.array(list(texts), object)[codes]}
    import pandas

    added["error"] = pandas.Categorical.from_codes(codes, pandas.Index(list(texts)))
    results = pandas.DataFrame(added, index=book.index, copy=False)
    return pandas.concat([book.rename(columns=heading), results], axis=1)


def _kind(cells: Any) -> Any:
    """Vectors of several lengths make no matrix."""
    return object if isinstance(cells, list) and any(np.ndim(cell) for cell in cells) else None


def price_mixed(
    program: Program,
    book: Any,
    entry_column: str,
    options: Mapping[str, Any],
    arguments: Mapping[str, Any],
) -> Any:
    """See `Program.batch`."""
    if (heading := _match(entry_column, book)) is None:
        raise ArgumentError(f"error: the book has no column `{entry_column}`")
    products = np.asarray(book[heading]).astype(str)
    priced, unused = Priced({}, {}), set(arguments)
    greeks: dict[str, bool] = {}  # whether some entry has it
    for product in dict.fromkeys(products.tolist()):
        rows = np.flatnonzero(products == product)
        if (name := _match(product, program.definitions)) is None:
            priced.errors |= dict.fromkeys(rows.tolist(), f"there is no entry `{product}`")
            continue
        entry = program.entry(name, **options)
        if asked := option_text(options.get("greeks") or "").replace(" ", ""):
            greeks |= dict.fromkeys(set(asked.split(",")) - set(greeks), False)
            known = {*entry.parameters, "all"}
            its = [
                each
                for each in asked.split(",")
                if set(re.findall(r"[^\W\d][\w']*", each)) <= known
            ]
            greeks |= dict.fromkeys(its, True)
            entry = entry.with_options(greeks=its or None)
        own = {key: value for key, value in arguments.items() if key in entry.parameters}
        unused -= set(own)
        part = (
            book.iloc[rows]
            if _is_frame(book)
            else {key: np.asarray(cells, _kind(cells))[rows] for key, cells in book.items()}
        )
        with quietly() as remarks:
            priced.add(entry._price(part, own), rows)
        for text, category in remarks:
            warn(f"counting only the rows of `{name}`: {text}", category)
    unused |= {greek for greek, is_used in greeks.items() if not is_used}
    if unused and priced.pieces:
        raise ArgumentError(f"error: no entry of the book has a parameter `{min(unused)}`")
    return join(book, priced)
