"""Automatic backups, and starting again from one when the library is damaged."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playlistgen.store.database import Database, damage_note

KEPT = 3
_EVERY_SECONDS = 86_400


def backups_of(library_file: Path) -> list[Path]:
    """Oldest first."""
    return sorted((library_file.parent / "backups").glob("library-*.sqlite"))


def back_up_if_due(database: Database) -> None:
    """A damaged library raises instead, so that it never pushes a sound backup out."""
    earlier = backups_of(database.path)
    if earlier and 0 <= time.time() - earlier[-1].stat().st_mtime < _EVERY_SECONDS:
        return
    database.verify()
    folder = database.path.parent / "backups"
    folder.mkdir(exist_ok=True)
    for leftover in folder.glob("partial-*"):
        if time.time() - leftover.stat().st_mtime > 3600:  # younger ones may be another process's
            shutil.rmtree(leftover)
    with tempfile.TemporaryDirectory(prefix="partial-", dir=folder) as partial:
        with database.snapshot() as connection, closing(sqlite3.connect(Path(partial, "copy"))) as copy:
            connection.backup(copy)
        Path(partial, "copy").replace(folder / time.strftime("library-%Y-%m-%d-%H%M%S.sqlite", time.gmtime()))
    for old in backups_of(database.path)[:-KEPT]:
        old.unlink(missing_ok=True)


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
        (aside / "restoring").rename(library_file)
    damage_note(library_file).unlink(missing_ok=True)
    return aside
