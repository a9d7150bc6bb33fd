import os
import subprocess
import sys
import textwrap

import pytest

from playlistgen import Library, Station
from playlistgen.app.diagnostics import Recovery
from playlistgen.domain import DamagedError, InputError
from playlistgen.store import backups_of

from support.kills import kill_repeatedly


def test_backups_are_daily_and_few(two_kinds):
    (first,) = backups_of(two_kinds.store.path)
    two_kinds.scan()
    assert backups_of(two_kinds.store.path) == [first]
    for day in range(1, 5):
        os.link(first, first.with_name(f"library-2001-01-0{day}.sqlite"))
    os.utime(first, (0, 0))
    first.unlink()
    two_kinds.scan()
    assert [path.name[8:18] for path in backups_of(two_kinds.store.path)][:-1] == ["2001-01-03", "2001-01-04"]


@pytest.mark.parametrize("kept", [0, 40, 30_000])
def test_a_damaged_library_is_set_aside_and_the_backup_restored(data_folder, kept):
    file = data_folder / "library.sqlite"
    damaged = file.read_bytes()[:kept].ljust(file.stat().st_size * bool(kept), b"\x55")
    file.write_bytes(damaged)
    with pytest.raises(DamagedError, match="backup recover"), Library(data_folder) as library:
        library.store.verify()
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
        library.store.verify()
        assert len(Station.my_mix(library).history()) == ran.stdout.count("stored") > 0
