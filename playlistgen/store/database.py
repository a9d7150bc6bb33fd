"""Connections and transactions. Any thread may use a Database."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playlistgen.domain import StorageError
from playlistgen.store.schema import migrate

_WAIT_FOR_WRITER_SECONDS = 30


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._local = threading.local()
        # SQLite's own waiting polls, and would let a busy scan starve a label.
        self._one_writer = threading.RLock()
        self._closed = False
        try:
            with self._borrowed() as connection:
                migrate(connection, path)
        except BaseException:
            self.close()
            raise

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, _WAIT_FOR_WRITER_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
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
        try:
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
        except sqlite3.DatabaseError as error:
            raise StorageError(f"The library at {self.path} cannot be used: {error}.") from error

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
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Several reads that see one state."""
        with self._begun("DEFERRED") as connection:
            yield connection

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._borrowed() as connection:
            return connection.execute(sql, values).fetchall()

    def column(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, values)]

    def write(self, topic: str, sql: str, values: Sequence[object] = ()) -> int:
        """Runs one statement, announces it under `topic`, and returns the id of an inserted row."""
        with self.transaction() as connection:
            row_id = connection.execute(sql, values).lastrowid
            self.announce(topic)
        return row_id or 0

    def announce(self, topic: str) -> int:
        sql = "INSERT INTO revisions VALUES (?, 1) ON CONFLICT DO UPDATE SET number = number + 1 RETURNING number"
        return int(self.column(sql, [topic])[0])

    def revisions(self) -> dict[str, int]:
        """A number for each topic that rises with every change to it, by any process."""
        return dict(self.rows("SELECT topic, number FROM revisions"))

    def check(self) -> list[str]:
        """What SQLite finds wrong with the file."""
        return [finding for finding in self.column("PRAGMA quick_check") if finding != "ok"]

    def close(self) -> None:
        self._closed = True
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()
