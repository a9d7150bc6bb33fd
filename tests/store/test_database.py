import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from playlistgen import Library, Station
from playlistgen.domain import StorageError
from playlistgen.store import schema


def test_a_newer_library_is_refused_untouched(data_folder):
    file = data_folder / "library.sqlite"
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    with pytest.raises(StorageError, match="newer playlistgen"):
        Library(data_folder)
    assert file.read_bytes() == before


def test_a_file_that_is_no_database_is_explained_and_kept(tmp_path):
    (tmp_path / "library.sqlite").write_bytes(b"precious" * 100)
    with pytest.raises(StorageError, match="not a database"):
        Library(tmp_path)
    assert (tmp_path / "library.sqlite").read_bytes() == b"precious" * 100


def test_a_migration_is_one_transaction_after_a_backup(data_folder, tmp_path, monkeypatch):
    script, version = tmp_path / "next.sql", len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, script])
    script.write_text("UPDATE songs SET title = 'lost';\nNOT SQL;\n")
    with pytest.raises(StorageError):
        Library(data_folder)
    script.write_text("ALTER TABLE songs ADD COLUMN extra;\n")
    with Library(data_folder) as library:
        assert library.songs()[0].title == "calm 0"
        assert library.store.column("PRAGMA user_version") == [version + 1]
    with closing(sqlite3.connect(data_folder / f"library-format-{version}.backup")) as backup:
        assert backup.execute("SELECT count(*) FROM songs").fetchone() == (20,)


def test_another_process_is_noticed(two_kinds):
    station = Station.create(two_kinds, "Focus", two_kinds.songs("calm 0")[:1])
    (song,) = station.upcoming(1)
    command = ["--library", two_kinds.data_folder, "station", "record", "focus", song.path, "disliked"]
    subprocess.run([sys.executable, "-m", "playlistgen", *command], check=True)
    assert song not in station.upcoming(20)


def test_a_failed_transaction_leaves_nothing(two_kinds):
    def half_done():
        with two_kinds.store.transaction():
            Station.create(two_kinds, "Half")
            raise KeyError

    with pytest.raises(KeyError):
        half_done()
    assert [station.name for station in Station.all(two_kinds)] == ["My mix"]
