"""Standard output and error, made safe for tags and names that hold escape codes."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from playlistgen.domain import printable


class _PrintableStream(io.TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        # A lone carriage return is the progress line's, which `print` writes by itself.
        return self._stream.write(text if text == "\r" else printable(text))

    def flush(self) -> None:
        self._stream.flush()

    def close(self) -> None:
        """The stream underneath stays open."""

    @property
    def closed(self) -> bool:
        return self._stream.closed

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()


@contextmanager
def printable_output() -> Iterator[None]:
    """Filters all that is printed inside, argparse's complaints included."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    with redirect_stdout(_PrintableStream(sys.stdout)), redirect_stderr(_PrintableStream(sys.stderr)):
        yield
