"""Databases other than the library in use: its copies, and other players'."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from urllib.parse import quote


def backup_folder(library_file: Path) -> Path:
    return library_file.with_name("backups")


def upgrade_copy(library_file: Path, version: int | str) -> Path:
    """The copy that is made before the library leaves that format."""
    return library_file.with_name(f"{library_file.stem}-format-{version}.backup")


def upgrade_copies(library_file: Path) -> list[Path]:
    return list(library_file.parent.glob(upgrade_copy(library_file, "*").name))


def sqlite_address(path: PurePath) -> str:
    """Not `as_uri`: for a Windows share that names a host, which SQLite refuses."""
    address = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{address}" if address.startswith("/") else f"file:///{address}"


def read_only(path: Path) -> "closing[sqlite3.Connection]":
    # Merely reading a database in WAL mode would leave files beside it.
    immutable = int(not os.path.exists(f"{path}-wal"))
    return closing(sqlite3.connect(f"{sqlite_address(path.absolute())}?mode=ro&immutable={immutable}", uri=True))


@contextmanager
def partial_copy(library_file: Path, connection: sqlite3.Connection) -> Iterator[Path]:
    """A copy that is deleted unless it is given to `put_in_place`, which also syncs it."""
    folder = backup_folder(library_file)
    folder.mkdir(exist_ok=True)
    for leftover in folder.glob("partial-*"):
        if time.time() - leftover.stat().st_mtime > 3600:  # younger ones may be another process's
            shutil.rmtree(leftover)
    with TemporaryDirectory(prefix="partial-", dir=folder) as partial:
        with closing(sqlite3.connect(path := Path(partial, "copy"))) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            connection.backup(copy)
        yield path
