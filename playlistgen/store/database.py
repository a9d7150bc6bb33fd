"""Connections and transactions, and pieces of SQL that several tables use. Any thread may use a Database.

SQLite's write-ahead log needs shared memory, so a library on a network share gets the older journal.
"""

import math
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from playlistgen.domain import DamagedError, InputError, StorageError, Topic, natural, real_path, shown_path
from playlistgen.store.checks import find_damage, is_cut_short
from playlistgen.store.copies import backup_folder, upgrade_copies
from playlistgen.store.schema import OnUpgrade, check_version, migrate

AMONG = "IN (SELECT value FROM json_each(?))"
# Counts go by what happened, whatever the station made of it.
IS_PLAY = "listens.full_play"
IS_SKIP = "listens.ending = 'next' AND NOT listens.full_play AND listens.excuse IS NOT 'resumed'"
# A row of history keeps the id of the song that it was given for. This is the song that stands for it now, or 0.
SHOWN = """coalesce(
    (SELECT shown_as FROM songs INDEXED BY songs_not_listed WHERE songs.id = song_id AND shown_as IS NOT NULL),
    song_id)"""
# The songs of a JSON list, and every other copy of their recordings.
AMONG_COPIES = f"IN (SELECT id FROM songs WHERE recording IN (SELECT recording FROM songs WHERE id {AMONG}))"

# Tells albums apart by one song's row. It is rougher than the albums that are listed.
ALBUM = "album_key || char(10) || iif(album_artist_key = '', folder_key, album_artist_key)"

_NETWORK_FILE_SYSTEMS = frozenset(
    {"9p", "afpfs", "afs", "ceph", "cifs", "davfs", "glusterfs", "gvfsd-fuse", "nfs", "nfs4", "rclone", "smb3"}
    | {"smbfs", "sshfs", "vboxsf", "webdav"}
)
_ATTEMPTS = 50

WAIT_FOR_WRITER_SECONDS = 30.0
_HEADER_BYTES = 100
# Damage for which SQLite or its Python module has no error code.
_SIGNS_OF_DAMAGE = ("unsupported file format", "Could not decode to UTF-8")


def on_network_share(folder: Path) -> bool:
    real = real_path(folder)
    if sys.platform == "win32":  # where that turns a mapped drive into its share
        return real.drive.startswith("\\\\")
    import psutil

    holders = [mount for mount in psutil.disk_partitions(all=True) if real.is_relative_to(mount.mountpoint)]
    innermost = max(reversed(holders), key=lambda mount: len(mount.mountpoint), default=None)
    return innermost is not None and innermost.fstype.removeprefix("fuse.") in _NETWORK_FILE_SYSTEMS


def leave_wal(path: Path) -> None:
    """For a library that was moved to a share. Under an exclusive lock, its log is read without shared memory."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA journal_mode = DELETE")


def use_wal(connection: sqlite3.Connection) -> None:
    # SQLite does not wait here when two processes create one library at once.
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not attempts_left or error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.1)


def damage_note(path: Path) -> Path:
    """While this file exists, the library is checked whole whenever it is opened."""
    return path.with_suffix(".suspect")


class Database:
    def __init__(self, path: Path, on_upgrade: OnUpgrade = lambda share: None) -> None:
        self.path = path
        self.clock: Callable[[], float] = time.time
        self._idle: list[sqlite3.Connection] = []
        self._local = threading.local()
        # SQLite's own waiting polls, and would let a busy scan starve a label.
        self._one_writer = threading.RLock()
        self._depth = 0  # of the writer's transactions
        self._closed = False
        self.before_commit: Callable[[], None] = lambda: None
        self._shared = on_network_share(path.parent)
        try:
            self._open(on_upgrade)
        except BaseException:
            self.close()
            raise

    def _open(self, on_upgrade: OnUpgrade) -> None:
        path = self.path
        size = path.stat().st_size if path.exists() else 0
        # Before connecting, since SQLite would take any of these for a new database.
        if 0 < size < _HEADER_BYTES:
            raise self._damaged("the file is cut short")
        if not size and (any(backup_folder(path).glob("library-*.sqlite")) or upgrade_copies(path)):
            raise self._damaged(
                "the file is empty" if path.exists() else "the file is missing, but its backups are there"
            )
        if size and self._shared:
            with self._explained():
                leave_wal(path)
        if size and damage_note(path).exists():
            self.verify()
        damage_note(path).unlink(missing_ok=True)
        self.check_length()
        with self._borrowed() as connection:
            check_version(connection, path)
            if not self._shared:
                use_wal(connection)
            try:
                migrate(connection, path, on_upgrade)
            except (ValueError, TypeError, KeyError) as error:  # from converting a garbled row
                raise self._damaged(f"a row cannot be read: {error}") from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=WAIT_FOR_WRITER_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.create_function("in_order", 1, lambda name: natural(os.fsdecode(name)), deterministic=True)
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync leaves data in the drive's cache
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextmanager
    def _borrowed(self) -> Iterator[sqlite3.Connection]:
        if held := getattr(self._local, "connection", None):
            yield held
            return
        if self._closed:
            raise StorageError("The library is closed.")
        with self._explained():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            self._local.connection = connection
            try:
                yield connection
            finally:
                self._local.connection = None
                self._idle.append(connection)
                if self._closed:
                    self.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            corrupt = getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            if corrupt or str(error).startswith(_SIGNS_OF_DAMAGE):
                raise self._damaged(str(error)) from error
            raise StorageError(f"The library at {shown_path(self.path)} cannot be used: {error}.") from error

    def _damaged(self, cause: str) -> DamagedError:
        with suppress(OSError):
            damage_note(self.path).touch()
        return DamagedError(
            f"The library at {shown_path(self.path)} is damaged ({cause}). To go back to its latest backup, open the "
            "window again or run: playlistgen backup recover"
        )

    @contextmanager
    def _begun(self, how: str) -> Iterator[sqlite3.Connection]:
        with self._borrowed() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute(f"BEGIN {how}")
            with connection:  # commits, or rolls back
                yield connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Everything that this thread does inside is committed together. It may be nested."""
        with self._one_writer, self._begun("IMMEDIATE") as connection:
            self._depth += 1
            try:
                yield connection
                if self._depth == 1:
                    self.before_commit()
            finally:
                self._depth -= 1

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Several reads that see one state."""
        with self._begun("DEFERRED") as connection:
            yield connection

    @contextmanager
    def long_snapshot(self) -> Iterator[sqlite3.Connection]:
        """For reading everything. On a share a writer would give up waiting for that, so there it queues."""
        with self._one_writer if self._shared else nullcontext(), self.snapshot() as connection:
            yield connection

    @property
    def is_busy(self) -> bool:
        """Whether this thread is within a transaction or a snapshot."""
        return getattr(self._local, "connection", None) is not None

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        if held := getattr(self._local, "connection", None):  # the commonest call, so it is spared the borrowing
            return list(held.execute(sql, values))
        with self._borrowed() as connection:
            return connection.execute(sql, values).fetchall()

    def stream(self, sql: str, values: Sequence[object] = ()) -> Iterator[Any]:
        """Row by row, for results too large to hold. Read it to the end before anything else."""
        with self._borrowed() as connection:
            yield from connection.execute(sql, values)

    def column(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, values)]

    def write(self, topic: Topic, sql: str, values: Sequence[object] = ()) -> int:
        """Runs one statement, announces it under `topic`, and returns the id of an inserted row."""
        with self.transaction() as connection:
            row_id = connection.execute(sql, values).lastrowid
            self.announce(topic)
        return row_id or 0

    def announce(self, topic: Topic) -> int:
        sql = "INSERT INTO revisions VALUES (?, 1) ON CONFLICT DO UPDATE SET number = number + 1 RETURNING number"
        return int(self.column(sql, [topic])[0])

    def announce_other_songs(self) -> None:
        """Which songs are listed has changed, other than by adding some. That shows in everything that names songs."""
        for topic in set(Topic) - {Topic.INDEX, Topic.SPACE, Topic.SETTINGS, Topic.KEPT_OUT}:
            self.announce(topic)

    def revisions(self) -> dict[Topic, int]:
        """A number for each topic that rises with every change to it, by any process."""
        stored = dict(self.rows("SELECT topic, number FROM revisions"))
        return {topic: stored.get(topic, 0) for topic in Topic}

    def now(self) -> float:
        """By `clock`, which may give any kind of number."""
        if not math.isfinite(now := float(self.clock())):
            raise InputError(f"The clock must give Unix seconds, not {now}.")
        return now

    def check_length(self) -> None:
        with self._borrowed() as connection:
            if is_cut_short(connection, self.path):
                raise self._damaged("the file is cut short")

    def verify(self) -> None:
        """Reads every row, and raises DamagedError if anything is wrong."""
        self.check_length()
        with self.long_snapshot() as connection:
            if damage := find_damage(connection):
                raise self._damaged(damage)

    def close(self) -> None:
        self._closed = True
        idle = self._idle
        self._idle = []
        for connection in idle:
            connection.close()
