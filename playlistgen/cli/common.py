"""What the commands share: argument types, opening the library, and printing."""

import json
import sys
import time
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from playlistgen.domain import ChangeKind, PlaylistgenError, Song, Status, clock_time, shown_path, song_json

if TYPE_CHECKING:
    from playlistgen.app.library.library import Library
    from playlistgen.app.scanning.scan import ScanProgress

MOST_SONGS = 10_000
Run = Callable[[Namespace], int | None]


class Commands:
    def __init__(self, parser: ArgumentParser, required: bool) -> None:
        self._choices = parser.add_subparsers(metavar="COMMAND", required=required)

    def add(self, name: str, run: Run, summary: str) -> ArgumentParser:
        # Abbreviated flags would stop working whenever a similar flag is added.
        parser = self._choices.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        parser.set_defaults(run=run, usage_error=parser.error)
        return parser


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or len(text) > 12 or not low <= int(text) <= high:
            raise ArgumentTypeError(f"must be a whole number from {low:,} to {high:,}, not {text!r}")
        return int(text)

    return parse


def number(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= (value := float(text)) <= high:
                return value
        except ValueError:
            pass
        raise ArgumentTypeError(f"must be a number from {low:,g} to {high:,g}, not {text!r}")

    return parse


def add_count(parser: ArgumentParser, default: int) -> None:
    parser.add_argument("-n", type=whole_number(1, MOST_SONGS), default=default, help=f"how many (default {default})")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")


def add_encoding(parser: ArgumentParser, about: str) -> None:
    parser.add_argument("--encoding", metavar="NAME", help=f"“Text in old files”: the encoding {about}")


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=whole_number(1, 64), metavar="N", help="worker processes (default: all cores)")


@contextmanager
def open_library(options: Namespace) -> Iterator["Library"]:
    from playlistgen.app.library.library import Library

    with Library(options.library, options.model) as library:
        try:
            yield library
        except (PlaylistgenError, OSError):
            raise
        except Exception:
            library.verify()  # a garbled row can fail in any way, and then this says what to do
            raise


def say(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1, default=str))


def print_songs(songs: Sequence[Song], as_json: bool) -> None:
    if as_json:
        print_json([song_json(song) for song in songs])
        return
    for song in songs:
        state = "" if song.status is Status.READY else f"\t[{': '.join(filter(None, [song.status, song.reason]))}]"
        print(f"{song.caption}\t{clock_time(song.duration)}\t{shown_path(song.path)}{state}")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is text, and the others are numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = [cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True)]
        print("  ".join([first.ljust(widths[0]), *cells]))


class ProgressLine:
    """One line that rewrites itself on a terminal, or a line now and then in a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown_at = time.monotonic()

    def __call__(self, progress: "ScanProgress") -> None:
        self.show(progress.summary)

    def show(self, text: str) -> None:
        if time.monotonic() - self._shown_at >= (0.2 if self._live else 10):
            self._shown_at = time.monotonic()
            print(f"{text:<70}", end="\r" if self._live else "\n", file=sys.stderr)

    def clear(self) -> None:
        if self._live:
            print(" " * 70, end="\r", file=sys.stderr)


def undoing(kind: ChangeKind) -> Run:
    def undo(options: Namespace) -> None:
        from playlistgen.app.undo import undo_latest

        with open_library(options) as library:
            say(undo_latest(library, kind))

    return undo


def redo(options: Namespace) -> None:
    from playlistgen.app import undo

    with open_library(options) as library:
        say(undo.redo(library))
