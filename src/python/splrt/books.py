"""Books of trades: a DataFrame or a dict of arrays in, and the same with its results out."""

from __future__ import annotations

import contextlib
import importlib.util
import re
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arguments import option_text
from .cells import Column, Role, read
from .errors import ArgumentError, quietly, warn
from .names import match

if TYPE_CHECKING:
    from .entry import Entry
    from .program import Program


class Priced:
    """What a batch gave: each column's pieces, with the rows that they fill, and the errors."""

    def __init__(self, stretches: Mapping[int, Any], errors: dict[int, str]) -> None:
        self.pieces: dict[str, list[tuple[Any, NDArray[Any]]]] = {}
        self.errors = errors
        self.quantities: list[str] = []  # the columns to give if no row has a result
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
        self.quantities += part.quantities

    def column(self, name: str, rows: int) -> NDArray[Any]:
        """A row that lacks it, or has an error, has NaN or None."""
        first = self.pieces[name][0][1]
        if len(first) == rows and not self.errors:
            return first
        gap = None if first.dtype == object else np.nan
        whole = np.full(rows, gap)
        for where, cells in self.pieces[name]:
            whole[where] = cells
        whole[list(self.errors)] = gap
        return whole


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


def as_frame(columns: dict[str, Any]) -> Any:
    """It stays a dict where there is no pandas."""
    if not importlib.util.find_spec("pandas"):
        return columns
    import pandas

    return pandas.DataFrame(columns)


def _headings(entry: Entry, book: Any, arguments: Iterable[str]) -> dict[str, Any]:
    """Of each parameter that the book supplies."""
    found = {}
    for name in entry.parameters:
        others = [each for each in book if each == name or each not in entry.parameters]
        if (heading := match(name, others)) is None:
            continue
        if name in arguments:
            raise ArgumentError(f"error: `{name}` is given both by a column and as an argument")
        found[name] = heading
    return found


class Need(NamedTuple):
    """How an entry takes a column."""

    role: Role = ""
    date_use: int = 0


def _needs(
    entry: Entry, headings: Mapping[str, Any], arguments: Mapping[str, Any]
) -> dict[Any, Need]:
    uses = entry._date_uses(arguments, headings)
    return {headings[name]: Need(entry._pool.parameters[name], uses[name]) for name in headings}


def _has_labels(index: Any) -> bool:
    """Other numbers just count the rows."""
    return index.dtype.kind in "OUT" or index.name is not None or index.hasnans


class Sheet:
    """A book's cells, read as `splc` reads those of a file."""

    def __init__(self, book: Any, needs: Mapping[Any, Need]) -> None:
        self.all: list[Column] = []
        if _is_frame(book) and _has_labels(book.index):
            labels = map(book.index.get_level_values, range(book.index.nlevels))
            self.all += [Column(str(each.name or ""), each, "") for each in labels]
        self.supplying: dict[Any, Column] = {}
        for heading, cells in book.items():
            self.all.append(Column(str(heading), cells, *needs.get(heading, Need())))
            if heading in needs:
                self.supplying[heading] = self.all[-1]
        self.verdicts: dict[int, str] = {}

    def read(self, is_book: bool, entry_column: Any = None, entries: Iterable[str] = ()) -> None:
        """A total shows by a label or a gap, and a gap in a parameter fails its row anyway."""
        may_have_totals = any(
            each.texts or (not each.role and np.isnan(each.numbers).any()) for each in self.all
        )
        if not (may_have_totals or any(each.may_hide_dates() for each in self.all)):
            return
        judged = read(self.all, is_book and may_have_totals, entry_column, entries)
        if judged.hidden_total >= 0:
            raise ArgumentError(
                f"error: the numbers in the book's row {judged.hidden_total} suggest that some rows"
                " are subtotals\nhint: remove any subtotals, or label each `Subtotal`; if there are"
                " none, move that row"
            )
        if any(judged.second_table in each.faults for each in self.supplying.values()):
            raise ArgumentError(
                f"error: the book's row {judged.second_table} starts a second table"
            )
        if judged.noted:
            warn(f"the book's row {judged.noted[0]} may be a total, but is priced as a trade")
        self.verdicts = {row: f"this row {verdict}" for row, verdict in judged.verdicts}

    def price(
        self,
        entry: Entry,
        headings: Mapping[str, Any],
        arguments: Mapping[str, Any],
        rows: NDArray[np.intp] | None = None,
    ) -> Priced:
        """Those rows, or all."""
        given = {name: self.supplying[heading] for name, heading in headings.items()}
        faults: dict[int, str] = {}
        roles = entry._pool.parameters
        columns = {name: each.values(rows, roles[name], faults) for name, each in given.items()}
        priced = entry._price(columns, arguments)
        priced.errors |= faults
        return priced


def _join(book: Any, rows: int, priced: Priced) -> Any:
    """The book with its results."""
    added: dict[str, Any] = {name: priced.column(name, rows) for name in priced.pieces}
    added = added or {name: np.full(rows, np.nan) for name in priced.quantities}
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
    if isinstance(cells, range) or hasattr(cells, "ndim"):
        return None
    is_nested = (isinstance(cell, list | tuple) or np.ndim(cell) for cell in cells)
    return object if any(is_nested) else None


def price(entry: Entry, book: Any, arguments: Mapping[str, Any], may_have_totals: bool) -> Any:
    """See `Entry.batch`."""
    rows, headings = _rows(book), _headings(entry, book, arguments)
    sheet = Sheet(book, _needs(entry, headings, arguments))
    sheet.read(may_have_totals)
    priced = sheet.price(entry, headings, arguments)
    priced.errors |= sheet.verdicts
    return _join(book, rows, priced)


def _with_own_greeks(entry: Entry, asked: Iterable[str]) -> Entry:
    known = {*entry.parameters, "all"}
    own = [each for each in asked if set(re.findall(r"[^\W\d][\w']*", each)) <= known]
    return entry.with_options(greeks=own or None)


def price_mixed(
    program: Program,
    book: Any,
    entry_column: str,
    options: Mapping[str, Any],
    arguments: Mapping[str, Any],
) -> Any:
    """See `Program.batch`."""
    count = _rows(book)
    if (heading := match(entry_column, book)) is None:
        raise ArgumentError(f"error: the book has no column `{entry_column}`")
    products = np.asarray(book[heading]).astype(str)
    asked = list(filter(None, option_text(options.get("greeks") or "").replace(" ", "").split(",")))
    priced, unused = Priced({}, {}), {*arguments, *asked}
    parts, shared = [], dict[Any, Need]()
    for product in dict.fromkeys(products.tolist()):
        rows = np.flatnonzero(products == product)
        if (name := match(product, program.definitions)) is None:
            priced.errors |= dict.fromkeys(rows.tolist(), f"there is no entry `{product}`")
            continue
        entry = _with_own_greeks(program.entry(name, **options), asked)
        own = {key: value for key, value in arguments.items() if key in entry.parameters}
        unused -= {*own, *entry.options.get("greeks", ())}
        headings = _headings(entry, book, own)
        needs = _needs(entry, headings, own)
        shared |= needs
        parts.append((entry, headings, own, rows, needs))
    if unused and parts:
        raise ArgumentError(f"error: no entry of the book has a parameter `{min(unused)}`")
    sheets: dict[tuple[Need, ...], Sheet] = {}

    def sheet_for(needs: Mapping[Any, Need]) -> Sheet:
        """Entries that take a column in different ways each have it read in their own."""
        if (key := tuple(needs.values())) not in sheets:
            sheets[key] = Sheet(book, needs)
            with quietly() if len(sheets) > 1 else contextlib.nullcontext():
                sheets[key].read(True, str(heading), program.definitions)
        return sheets[key]

    verdicts = sheet_for(shared).verdicts
    for entry, headings, own, rows, needs in parts:
        sheet = sheet_for(shared | needs)
        with quietly() as remarks:
            priced.add(sheet.price(entry, headings, own, rows), rows)
        for text, category in remarks:
            warn(f"counting only the rows of `{entry.name}`: {text}", category)
    priced.errors |= verdicts
    return _join(book, count, priced)
