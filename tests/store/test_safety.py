import os
import shutil
import subprocess
import sys
import textwrap
from datetime import datetime, timedelta
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from playlistgen import Library, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.diagnostics.recovery import Recovery
from playlistgen.app.stations.evenings import forget_evening
from playlistgen.cli import main
from playlistgen.domain import DamagedError, InputError, disk
from playlistgen.store import back_up_if_due
from playlistgen.store.backups import backups_of
from playlistgen.store.copies import sqlite_address

from support.kills import kill_repeatedly


def a_day_passes(library, day):
    """The library is backed up, and the backup is dated that many days after 1 January 2001."""
    library.scan()
    date = datetime(2001, 1, 1) + timedelta(days=day)
    newest = backups_of(library.store.path)[-1]
    os.utime(newest, (date.timestamp(),) * 2)
    return newest.rename(newest.with_name(f"library-{date:%Y-%m-%d}-000000.sqlite"))


def test_backups_are_daily_and_some_are_kept_for_weeks_and_months(two_kinds):
    (first,) = backups_of(two_kinds.store.path)
    two_kinds.scan()
    assert backups_of(two_kinds.store.path) == [first]
    for day in range(140):
        shutil.copy(
            first, first.with_name(f"library-{datetime(2001, 1, 1) + timedelta(days=day):%Y-%m-%d}-000000.sqlite")
        )
    first.unlink()
    os.utime(backups_of(two_kinds.store.path)[-1], (0, 0))
    two_kinds.scan()
    dates = [path.name[13:18] for path in backups_of(two_kinds.store.path)[:-1]]
    assert dates == ["03-01", "04-01", "05-01", "05-07", "05-14", "05-19", "05-20"]


@pytest.mark.parametrize("wrong_day", [-9000, 40_000])
def test_a_wrong_clock_does_not_decide_which_backup_is_the_newest(data_folder, wrong_day):
    with Library(data_folder) as library:
        for stars, day in enumerate((0, 40_000, wrong_day + 1), 1):
            a_day_passes(library, day)
            library.opinions.rate([1], stars)
        for _ in range(2):
            library.scan()
        assert len(list((data_folder / "backups").iterdir())) == 4
    (data_folder / "library.sqlite").write_bytes(b"\xff" * 4096)
    Recovery(data_folder).run()
    with Library(data_folder) as library:
        assert library.song(1).rating == 3


def test_backups_of_a_library_that_was_put_back_by_hand_are_the_newest(data_folder):
    with Library(data_folder) as library:
        earlier = a_day_passes(library, 0)
        for _ in range(20):
            library.opinions.rate([1], 1)
        a_day_passes(library, 1)
    shutil.copy(earlier, data_folder / "library.sqlite")
    with Library(data_folder) as library:
        library.scan()
    assert not Recovery(data_folder).backup.name.startswith("library-2001")


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\nas\data\a b.db"), "file:////nas/data/a%20b.db"),
        (PureWindowsPath(r"C:\100%\#1.db"), "file:///C:/100%25/%231.db"),
        (PurePosixPath("/why?/é.db"), "file:///why%3F/%C3%A9.db"),
    ],
)
def test_sqlite_is_never_given_a_host(path, address):
    assert sqlite_address(path) == address


@pytest.mark.skipif(sys.platform == "win32", reason="has no fcntl")
def test_backups_and_exports_get_the_full_sync_on_macos(two_kinds, tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(
        "fcntl.fcntl", lambda descriptor, command: synced.append((os.fstat(descriptor).st_ino, command))
    )
    backups_of(two_kinds.store.path)[0].unlink()
    back_up_if_due(two_kinds.store)
    export_library(two_kinds, export := tmp_path / "taught.json")
    (backup,) = backups_of(two_kinds.store.path)
    assert synced == [(path.stat().st_ino, 51) for path in (backup, backup.parent, export, export.parent)]


def test_a_much_emptier_library_never_pushes_out_the_last_backup_of_a_fuller_one(two_kinds):
    a_day_passes(two_kinds, 0)
    Station.my_mix(two_kinds).record(two_kinds.song(1), "played")
    fuller = a_day_passes(two_kinds, 1)
    forget_evening(two_kinds)
    for day in range(2, 200, 9):
        a_day_passes(two_kinds, day)
    assert backups_of(two_kinds.store.path)[0] == fuller


@pytest.mark.parametrize("left", [None, 0, 1, -100])
def test_a_library_that_is_gone_or_cut_short_is_never_taken_for_a_new_or_a_sound_one(data_folder, left):
    file = data_folder / "library.sqlite"
    file.unlink() if left is None else file.write_bytes(file.read_bytes()[:left])
    with pytest.raises(DamagedError, match="backup recover"):
        Library(data_folder)
    assert "is restored" in Recovery(data_folder).run()
    with Library(data_folder) as library:
        assert len(library.songs()) == 20


def garble(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"ready", b"re\0\0\0"), (b"calm 3", b"calm\xff\xff"), (b'[["Tone"', b"\x55" * 8), (b"calm 3", b"calm\0\0")],
)
def test_damage_inside_a_row_is_found_and_never_backed_up(data_folder, old, new):
    garble(data_folder / "library.sqlite", old, new)
    (backup,) = backups_of(data_folder / "library.sqlite")
    os.utime(backup, (0, 0))
    with pytest.raises(DamagedError), Library(data_folder) as library:
        back_up_if_due(library.store)
    assert list(backup.parent.iterdir()) == [backup]
    assert "is restored" in Recovery(data_folder).run()


@pytest.mark.parametrize("command", ["songs", "doctor"])
def test_commands_name_damage_inside_a_row(data_folder, capsys, command):
    garble(data_folder / "library.sqlite", b"ready", b"re\0\0\0")
    assert main(["--library", str(data_folder), command]) == 1
    assert "backup recover" in "".join(capsys.readouterr())


@pytest.mark.parametrize("sound_backups", [0, 1])
def test_recovery_passes_over_damaged_backups(data_folder, sound_backups):
    with Library(data_folder) as library:
        backups = [a_day_passes(library, day) for day in range(3)]
    for file in (data_folder / "library.sqlite", *backups[sound_backups:]):
        garble(file, b"ready", b"re\0\0\0")
    said = Recovery(data_folder).run()
    assert (
        "2 newer backups are damaged too. The backup of 1 January 2001" if sound_backups else "starts empty"
    ) in said
    with Library(data_folder) as library:
        assert len(library.songs()) == 20 * sound_backups


@pytest.mark.parametrize("kept", [0, 40, 30_000])
def test_a_damaged_library_is_set_aside_and_the_backup_restored(data_folder, kept):
    file = data_folder / "library.sqlite"
    damaged = file.read_bytes()[:kept].ljust(file.stat().st_size * bool(kept), b"\x55")
    file.write_bytes(damaged)
    with pytest.raises(DamagedError, match="backup recover"), Library(data_folder) as library:
        library.verify()
    with pytest.raises(DamagedError):  # from now on, at once
        Library(data_folder)
    assert "is restored" in Recovery(data_folder).run()
    assert [path.read_bytes() for path in data_folder.glob("damaged-*/library.sqlite")] == [damaged]
    with Library(data_folder) as library:
        assert len(library.songs()) == 20
    with pytest.raises(InputError, match="not damaged"):
        Recovery(data_folder).run()


def test_kills_beside_a_scan_lose_nothing_acknowledged(data_folder):
    assert kill_repeatedly(data_folder, kills=4) > 4


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_disk_that_fills_up_refuses_the_label_and_keeps_the_earlier_ones(data_folder):
    script = """
        import resource, signal, sys
        from playlistgen import Library, PlaylistgenError, Station
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
        library = Library(sys.argv[1])
        try:
            while True:
                Station.my_mix(library).record(library.song(1), "played")
                print("stored")
        except PlaylistgenError as error:
            sys.exit(str(error))
    """
    ran = subprocess.run([sys.executable, "-c", textwrap.dedent(script), data_folder], capture_output=True, text=True)
    assert "cannot be used: disk" in ran.stderr
    with Library(data_folder) as library:
        library.verify()
        assert len(Station.my_mix(library).history()) == ran.stdout.count("stored") > 0
