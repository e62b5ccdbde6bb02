from collections.abc import Callable
from typing import Any, NewType, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .cells import Role

Program = NewType("Program", object)
Job = NewType("Job", object)
Result = NewType("Result", object)
# Every array must be contiguous.
Reals: TypeAlias = NDArray[np.float64]
Progress: TypeAlias = Callable[[int, int], object] | None

version: str

# With no source, the name is a file's.
def compile(name: bytes, source: str | None, is_expression: bool, /) -> Program: ...

# Each name and type.
def definitions(program: Program, /) -> list[tuple[str, str]]: ...

# Each name and kind, and whether it is the default.
def devices() -> list[tuple[str, str, bool]]: ...

# Each name, help and default.
def options() -> list[tuple[str, str, str]]: ...
def new_job(program: Program, entry: str | None, device: str | None, /) -> Job: ...

# Its entry, and each parameter with the role of a column that supplies it.
def describe(job: Job, /) -> tuple[str, list[tuple[str, Role]]]: ...
def date_uses(job: Job, /) -> list[int]: ...

# Its outputs, its Greeks and whether it is random, as far as they are known without a run.
def quantities(job: Job, /) -> tuple[list[str], list[str], bool]: ...
def fingerprint(job: Job, /) -> int: ...
def set_option(job: Job, name: str, text: str | None, /) -> None: ...
def set_argument(job: Job, name: str, value: float | bool | str | Reals, /) -> None: ...

# Without lengths, the values are borrowed until the batch has run.
def set_column(job: Job, name: str, values: Reals, lengths: NDArray[np.uintp] = ..., /) -> None: ...
def run(job: Job, progress: Progress, /) -> Result: ...

# By row: the named columns of the stretch of rows that starts there, and the errors.
def run_batch(
    job: Job, progress: Progress, /
) -> tuple[dict[int, list[tuple[str, bytearray | list[Any]]]], dict[int, str]]: ...

# The values' owner and address, the paths, and each output's name and time.
def sample(
    job: Job, progress: Progress, times: Reals, paths: int, /
) -> tuple[object, int, int, list[tuple[str, float]]]: ...

# A column is its heading, role, texts, numbers and which are dates. The last two are filled in
# where there is text. It gives each vector and each fault with its column and row, and then the
# fields of `cells.Judged`.
def read_table(
    columns: list[tuple[str, Role, int, list[str | None] | None, Reals, NDArray[np.bool_]]],
    rows: int,
    is_book: bool,
    entry_column: str | None,
    entries: list[str],
    /,
) -> tuple[
    list[tuple[int, int, bytearray]],
    list[tuple[int, int, tuple[str, str | None]]],
    list[str | None],
    list[tuple[int, str]],
    list[int],
    int,
    int,
]: ...

# Each output, statistic, item, JSON key, CSV column and value. An index that is absent is -1.
def figures(result: Result, /) -> list[tuple[int, str, int, str, str | None, Any]]: ...
def to_bytes(result: Result, /) -> bytes: ...
def from_bytes(saved: bytes, /) -> Result: ...

# Whether a column of numbers up to `greatest` has to be read, though it has no text.
def may_hide_dates(heading: bytes, shows_dates: bool, greatest: float, /) -> bool: ...
