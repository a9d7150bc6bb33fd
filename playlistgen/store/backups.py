"""Automatic backups, and starting again from one when the library is damaged."""

import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

from playlistgen.domain import StorageError, put_in_place, shown_path
from playlistgen.store.checks import find_damage, is_cut_short
from playlistgen.store.copies import backup_folder, partial_copy, read_only, upgrade_copies
from playlistgen.store.database import Database, damage_note

_NAME = "library-%Y-%m-%d-%H%M%S.sqlite"
_EVERY_SECONDS = 86_400
_LATEST_KEPT = 3
# The first backup of each of the last few weeks and months is kept too.
_PERIODS_KEPT = {"%G-%V": 3, "%Y-%m": 4}
_COUNTED_TABLES = ("songs", "listens", "verdicts", "seeds", "judgements", "playlist_songs")


def _changes(connection: sqlite3.Connection) -> int:
    """How many changes the library had seen. Unlike a date, it only ever rises."""
    return int(connection.execute("SELECT total(number) FROM revisions").fetchone()[0])


def _changes_in(backup: Path) -> int:
    try:
        with read_only(backup) as connection:
            return _changes(connection)
    except sqlite3.DatabaseError:
        return -1


def _daily(library_file: Path) -> list[Path]:
    return sorted(backup_folder(library_file).glob("library-????-??-??-??????.sqlite"))


def backups_of(library_file: Path) -> list[Path]:
    """The daily ones, oldest first, whatever the clock said. Those that cannot be read come before all."""
    return sorted(_daily(library_file), key=_changes_in)


def is_whole(backup: Path) -> bool:
    try:
        with read_only(backup) as connection:
            return not is_cut_short(connection, backup) and not find_damage(connection)
    except (sqlite3.DatabaseError, OSError):
        return False


def _row_counts(backup: Path) -> dict[str, int] | None:
    """None if it cannot be read."""
    try:
        with read_only(backup) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema")}
            counts = {
                table: connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0] if table in tables else 0
                for table in _COUNTED_TABLES
            }
            return counts if tables and not is_cut_short(connection, backup) else None
    except sqlite3.DatabaseError:
        return None


def _kept_for_their_date(backups: Sequence[Path]) -> set[Path]:
    kept = set(backups[-_LATEST_KEPT:])
    for period, count in _PERIODS_KEPT.items():
        firsts: dict[str, Path] = {}
        for backup in backups:
            firsts.setdefault(datetime.strptime(backup.name, _NAME).strftime(period), backup)
        kept.update(list(firsts.values())[-count:])
    return kept


def _prune(library_file: Path) -> None:
    """Whatever its date, a backup stays if it holds over twice as much of anything as every newer one that stays."""
    counts = {backup: own for backup in backups_of(library_file) if (own := _row_counts(backup))}
    for_date = _kept_for_their_date(list(counts))
    most = dict.fromkeys(_COUNTED_TABLES, 0)
    for backup, own in reversed(counts.items()):
        if backup in for_date or any(own[table] > 2 * most[table] for table in most):
            most = {table: max(most[table], own[table]) for table in most}
        else:
            backup.unlink(missing_ok=True)


def back_up_if_due(database: Database) -> None:
    """A copy becomes a backup only once it has been read back whole. A damaged library raises instead."""
    earlier = backups_of(database.path)
    if earlier and 0 <= time.time() - earlier[-1].stat().st_mtime < _EVERY_SECONDS:
        return
    database.check_length()
    folder = backup_folder(database.path)
    highest = max(map(_changes_in, [*earlier[-1:], *upgrade_copies(database.path)]), default=0)
    with database.transaction() as connection:  # the library may have gone back to an earlier copy of itself
        sql = "INSERT INTO revisions VALUES ('backups', ?1) ON CONFLICT DO UPDATE SET number = number + ?1"
        connection.execute(sql, [1 + max(0, highest - _changes(connection))])
    with ExitStack() as stack:
        with database.long_snapshot() as connection:
            copy = stack.enter_context(partial_copy(database.path, connection))
        if not is_whole(copy):
            database.verify()
            raise StorageError(f"The backup in {shown_path(folder)} did not read back whole. The disk may be failing.")
        now = time.time()
        with suppress(OSError):
            os.utime(copy, (now, now))  # a share dates it by its own clock
        put_in_place(copy, folder / time.strftime(_NAME, time.gmtime(now)))
    _prune(database.path)


def newest_whole_backup(library_file: Path) -> tuple[Path | None, int]:
    """It, and how many that may be newer are damaged. The copies made before upgrades count too."""
    candidates = [*_daily(library_file), *upgrade_copies(library_file)]
    changes = {backup: _changes_in(backup) for backup in candidates}
    unreadable = [backup for backup in candidates if changes[backup] < 0]
    candidates.sort(key=changes.__getitem__)
    for damaged, backup in enumerate(reversed(candidates)):
        if is_whole(backup):
            return backup, damaged + sum(other.stat().st_mtime > backup.stat().st_mtime for other in unreadable)
    return None, len(candidates)


def start_again(library_file: Path, backup: Path | None) -> Path:
    """Moves the library into a new folder, which is returned, and puts a copy of the backup in its place."""
    aside = Path(tempfile.mkdtemp(prefix=time.strftime("damaged-%Y-%m-%d-"), dir=library_file.parent))
    if backup:  # first, so that a full disk changes nothing
        shutil.copyfile(backup, aside / "restoring")
    # The log goes first: it must never meet another database.
    for part in (library_file.with_name(library_file.name + ending) for ending in ("-wal", "-shm", "")):
        if part.exists():
            part.rename(aside / part.name)
    if backup:
        put_in_place(aside / "restoring", library_file)
    else:  # all are damaged, and beside them a new library would look lost
        for damaged in (backup_folder(library_file), *upgrade_copies(library_file)):
            if damaged.exists():
                damaged.rename(aside / damaged.name)
    damage_note(library_file).unlink(missing_ok=True)
    return aside
