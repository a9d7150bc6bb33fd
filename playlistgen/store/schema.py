"""Bringing a database up to date with the numbered files in migrations/."""

import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from playlistgen.domain import StorageError, put_in_place
from playlistgen.store.conversions import CONVERSIONS
from playlistgen.store.copies import partial_copy, upgrade_copy

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_OLDEST_SQLITE = (3, 35)
OnUpgrade = Callable[[float], None]  # the share that is done


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _statements(script: str) -> Iterator[str]:
    # Not executescript: it commits first, which would give up the lock.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def check_version(connection: sqlite3.Connection, path: Path) -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed = ".".join(map(str, _OLDEST_SQLITE))
        raise StorageError(f"playlistgen needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}.")
    version = _version(connection)
    if version > len(MIGRATIONS):
        raise StorageError(
            f"The library at {path} was written by a newer playlistgen (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}). It has not been touched. Install the newer version to open it."
        )


def migrate(connection: sqlite3.Connection, path: Path, on_progress: OnUpgrade = lambda share: None) -> None:
    version = _version(connection)
    if version == len(MIGRATIONS):
        return
    if version:
        on_progress(0)
        with partial_copy(path, connection) as copy:
            if _version(connection) == version:  # another process may be upgrading it already
                put_in_place(copy, upgrade_copy(path, version))
    for number, script in enumerate(MIGRATIONS, 1):
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            if _version(connection) < number:  # another process may have been first
                for statement in _statements(script.read_text("utf-8")):
                    connection.execute(statement)
                if convert := CONVERSIONS.get(number):
                    convert(connection)
                connection.execute(f"PRAGMA user_version = {number}")
        if version and number > version:
            on_progress((number - version) / (len(MIGRATIONS) - version))
