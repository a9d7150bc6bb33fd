"""Choosing SQLite's journal. Its write-ahead log needs shared memory, which does not reach across a network."""

import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

from playlistgen.domain import real_path

_NETWORK_FILE_SYSTEMS = frozenset(
    {"9p", "afpfs", "afs", "ceph", "cifs", "davfs", "glusterfs", "gvfsd-fuse", "nfs", "nfs4", "rclone", "smb3"}
    | {"smbfs", "sshfs", "vboxsf", "webdav"}
)
_ATTEMPTS = 50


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
