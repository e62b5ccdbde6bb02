"""IPython's magic `%%spl`, and a bar for long runs."""

import sys
import time
from typing import Any

_PATIENCE_SECONDS = 1
_SECONDS_A_FRAME = 0.25


class ProgressBar:
    """It shows only once a run has taken a while."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._display: Any = None

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_A_FRAME
            share = done / max(total, 1)
            self._show(f'<progress value="{share:.3f}"></progress> {share:.0%}')

    def close(self) -> None:
        """Takes it away."""
        if self._display:
            self._show("")

    def _show(self, html: str) -> None:
        if self._display:
            self._display.update({"text/html": html}, raw=True)
        else:
            display = sys.modules["IPython.display"].display
            self._display = display({"text/html": html}, raw=True, display_id=True)


def progress_bar() -> ProgressBar | None:
    """None outside a notebook."""
    if "ipykernel" not in sys.modules:
        return None
    return ProgressBar() if hasattr(sys.modules["IPython"].get_ipython(), "kernel") else None


def load_ipython_extension(shell: Any) -> None:
    """After `%load_ext splrt`, `%%spl NAME` compiles a cell into NAME, or else `program`."""
    from .errors import ArgumentError, Error
    from .program import compile

    def spl(line: str, cell: str) -> None:
        name = line.strip() or "program"
        try:
            if not name.isidentifier():
                raise ArgumentError(f"error: `{name}` is no name for a variable")
            # The blank line stands for the magic's own, so that line numbers are the cell's.
            shell.user_ns[name] = compile("\n" + cell, f"<{name}>")
        except Error as error:
            # A stale program would go on to price as if it were the new one.
            shell.user_ns.pop(name, None)
            raise error.with_traceback(None) from None

    shell.register_magic_function(spl, "cell")
