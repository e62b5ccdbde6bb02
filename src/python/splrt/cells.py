"""Python's values as numbers. Text is read by the code that reads the cells of `splc`'s tables."""

import datetime
import decimal
import math
import numbers
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import ArgumentError, warn
from .library import native

Reals: TypeAlias = NDArray[np.float64]
# A column that is only copied has none. A "vector" column has one in each cell, and an "axis" is
# itself a vector. A "matrix" has the cells of several columns.
Role: TypeAlias = Literal["", "number", "bool", "vector", "axis", "matrix"]

_EPOCH = datetime.date(1970, 1, 1)
_TYPES = "give numbers or dates, and spans in years"
_TIME_OF_DAY = "a time of day", "dates are whole days, so drop it"


def refusal(name: str, what: str, hint: str) -> ArgumentError:
    """The error for an argument that has something unreadable."""
    return ArgumentError(f"error: `{name}` has {what}\nhint: {hint}")


def _of_object(name: str, cell: object) -> float:
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return math.nan
    if isinstance(cell, np.datetime64 | np.timedelta64 | np.bool_ | np.ndarray):
        return float(reals(name, cell).item())
    if isinstance(cell, numbers.Real | decimal.Decimal):
        return float(cell)
    if isinstance(cell, datetime.datetime):
        return float(reals(name, np.datetime64(cell.replace(tzinfo=None))).item())
    if isinstance(cell, datetime.date):
        return (cell - _EPOCH).days
    raise refusal(name, f"a {type(cell).__name__}", _TYPES)


def reals(name: str, value: Any) -> Reals:
    """An array of any shape. A date is its days since 1970, and a gap is NaN."""
    try:
        array = np.asanyarray(value)
    except ValueError:
        raise refusal(name, "rows of different lengths", "a matrix is rectangular") from None
    if np.ma.isMaskedArray(array):
        return np.where(np.ma.getmaskarray(array), np.nan, reals(name, np.ma.getdata(array)))
    if array.dtype.kind in "biuf":
        return np.asarray(array, np.float64, order="C")
    if array.dtype.kind == "M":
        days = array.astype("datetime64[D]")
        if np.any((days != array) & ~np.isnat(array)):
            raise refusal(name, *_TIME_OF_DAY)
        return np.asarray(np.where(np.isnat(days), np.nan, days.astype(np.int64)), order="C")
    if array.dtype.kind not in "OUT":
        raise refusal(name, f"the type {array.dtype}", _TYPES)
    # Beside a string, NumPy would make the numbers strings too.
    cells = np.asarray(value, object).ravel()
    column = Column(name, cells, "axis" if array.ndim == 1 else "matrix")
    if column.texts or (array.ndim < 2 and column.mixes_dates()):
        read([column], is_book=False)
    if column.faults:
        raise ArgumentError(f"error: {column.faults[min(column.faults)]}")
    if column.vectors:
        raise refusal(name, "a vector in place of a number", "give a matrix as a list of lists")
    return column.numbers.reshape(array.shape)


def _fault(error: ArgumentError) -> str:
    """On one line, for the column `error`."""
    return str(error).removeprefix("error: ").replace("\nhint: ", "; ")


def _hint(of_splc: str | None) -> str:
    """Python has none of the options that settle a cell."""
    if not of_splc:
        return ""
    cures = {
        "--decimal": "give numbers, as `pandas.read_csv` does with `thousands` and `decimal`",
        "--dates": "give dates, as `pandas.to_datetime` does with `dayfirst`",
        "--map": "give numbers for words, as `Series.map` does",
        "--encoding": "read the file with its own `encoding`",
        "write dates": "give dates, which `pandas.to_datetime` can make",
    }
    return "; " + next((cure for key, cure in cures.items() if key in of_splc), of_splc)


def _as_text(cell: Any, vector: Reals) -> str:
    """Of those elements that came as finite numbers, so that they are judged as text would be."""
    if getattr(getattr(cell, "dtype", None), "kind", "O") == "M":
        return "[]"
    pairs = zip(cell, vector.tolist(), strict=True)
    plain = [x for each, x in pairs if isinstance(each, numbers.Number) and math.isfinite(x)]
    return str(plain)


class Column:
    """A cell has a number, a vector or a fault. One with text has nothing until it is `read`."""

    def __init__(self, heading: str, cells: Any, role: Role, date_use: int = 0) -> None:
        self.heading, self.role, self.date_use = heading, role, date_use
        self.texts: list[str | None] | None = None
        self.vectors: dict[int, Reals] = {}
        self.faults: dict[int, str] = {}
        self.matrix: Reals | None = None  # every cell's vector, if they came as one array
        self.are_dates = np.zeros(len(cells), bool)
        array = np.asanyarray(cells) if hasattr(cells, "ndim") else np.empty(0, object)
        if date_use and array.ndim == 2 and array.dtype.kind in "iuf":
            array, cells = np.empty(0, object), list(array)
        if array.dtype.kind in "OUT" and array.ndim == 1:
            self.numbers = np.full(len(cells), np.nan)
            self._take_objects(array.tolist() or cells)
        elif array.ndim == 1 and (role or array.dtype.kind in "biufM"):
            if array.dtype.kind == "M":
                self.are_dates = np.asarray(~np.isnat(array))
                days = array.astype("datetime64[D]")
                timed = np.flatnonzero((days != array) & self.are_dates).tolist() if role else []
                self.faults = dict.fromkeys(timed, _fault(refusal(heading, *_TIME_OF_DAY)))
                array = days
            self.numbers = reals(heading, array)
        elif role and array.ndim != 2:
            hint = "give a number or a vector for each row"
            raise refusal(heading, f"{array.ndim} dimensions", hint)
        else:
            self.matrix = reals(heading, array) if role else None
            self.numbers = np.zeros(len(cells))

    def _take_objects(self, cells: Iterable[Any]) -> None:
        texts: list[str | None] = [cell if isinstance(cell, str) else None for cell in cells]
        for row, cell in enumerate(cells if None in texts else ()):
            try:
                if isinstance(cell, float):
                    self.numbers[row] = cell
                elif texts[row] is not None:
                    continue
                elif isinstance(cell, Sequence) or getattr(cell, "ndim", 0) > 0:
                    texts[row] = "[]"
                    self.vectors[row] = self._vector(cell) if self.role else np.empty(0)
                    if self.date_use:
                        texts[row] = _as_text(cell, self.vectors[row])
                else:
                    self.numbers[row] = _of_object(self.heading, cell)
                    is_date = isinstance(cell, datetime.date | np.datetime64)
                    self.are_dates[row] = is_date and cell == cell
            except ArgumentError as error:
                texts[row] = "[]" if texts[row] else str(cell)
                self.faults[row] = _fault(error)
        self.texts = texts if any(texts) else None

    def mixes_dates(self) -> bool:
        """With numbers."""
        return bool(self.are_dates.any() and (~self.are_dates & ~np.isnan(self.numbers)).any())

    def may_hide_dates(self) -> bool:
        """Whether it has to be read, even if it has no text."""
        if not self.role or self.are_dates.any():
            return bool(self.role) and self.mixes_dates()
        heading, is_used = self.heading.encode(errors="replace"), bool(self.date_use)
        return native.may_hide_dates(heading, is_used, math.inf) and native.may_hide_dates(
            heading, is_used, np.fmax.reduce(self.numbers, initial=0)
        )

    def _vector(self, cell: Any) -> Reals:
        if (vector := reals(self.heading, cell)).ndim != 1:
            raise refusal(self.heading, "a matrix in a cell", "give a number or a vector in each")
        return vector

    def values(
        self, rows: NDArray[np.intp] | None, role: Role, faults: dict[int, str]
    ) -> tuple[Reals] | tuple[Reals, NDArray[np.uintp]]:
        """Of those rows or all, and the lengths if they are vectors. A bad cell adds a fault."""
        chosen = slice(None) if rows is None else rows
        if self.matrix is not None:
            matrix = self.matrix[chosen]
            return matrix.ravel(), np.full(len(matrix), matrix.shape[1], np.uintp)
        numbers = self.numbers[chosen]
        if not (role == "vector" or self.vectors or self.faults):
            return (numbers,)
        places = range(len(numbers)) if rows is None else rows.tolist()
        has_vectors = any(row in self.vectors for row in places)
        takes_vectors = role == "vector" or (has_vectors and np.isnan(numbers).all())
        numbers, gap = numbers.copy(), np.full(1, np.nan)
        for i, row in enumerate(places):
            fault = self.faults.get(row)
            if fault or (row in self.vectors) != takes_vectors:
                what = "no vector" if takes_vectors else "a vector among numbers"
                faults.setdefault(i, fault or f"`{self.heading}` has {what}")
                numbers[i] = np.nan
        if not takes_vectors:
            return (numbers,)
        vectors = [gap if i in faults else self.vectors[row] for i, row in enumerate(places)]
        return np.concatenate([[], *vectors]), np.array(list(map(len, vectors)), np.uintp)


class Judged(NamedTuple):
    """The rows of a book that are no trades, or may not be. A row that there is not is -1."""

    verdicts: list[tuple[int, str]]
    noted: list[int]
    hidden_total: int
    second_table: int


def read(
    columns: Sequence[Column],
    is_book: bool,
    entry_column: str | None = None,
    entries: Iterable[str] = (),
) -> Judged:
    """Reads the text of the columns that have a role, each by what the others show."""
    vectors, faults, doubts, verdicts, noted, hidden_total, second_table = native.read_table(
        [(c.heading, c.role, c.date_use, c.texts, c.numbers, c.are_dates) for c in columns],
        len(columns[0].numbers),
        is_book,
        entry_column,
        list(entries),
    )
    for index, row, vector in vectors:
        columns[index].vectors.setdefault(row, np.frombuffer(vector))
    for index, row, (cause, hint) in faults:
        fault = f"`{columns[index].heading}` has a bad cell: {cause}{_hint(hint)}"
        columns[index].faults.setdefault(row, fault)
    for column, doubt in zip(columns, doubts, strict=True):
        if doubt and column.role not in ("", "matrix") and not column.faults:
            warn(f"`{column.heading}` {doubt}\nhint: a date counts as its days since 1970-01-01")
    return Judged(verdicts, noted, hidden_total, second_table)
