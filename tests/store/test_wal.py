"""Libraries on network shares."""

import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from playlistgen import Library, Station
from playlistgen.store import database
from playlistgen.store.database import on_network_share


def pragma(library, name):
    return library.store.column(f"PRAGMA {name}")[0]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no table of mounts")
def test_the_innermost_mount_decides(tmp_path, monkeypatch):
    kinds = {"/": "ext4", f"{tmp_path}/nas": "cifs", f"{tmp_path}/nas/usb": "vfat", f"{tmp_path}/far": "fuse.sshfs"}
    mounts = [SimpleNamespace(mountpoint=place, fstype=kind) for place, kind in kinds.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    (tmp_path / "link").symlink_to(tmp_path / "nas")
    shared = [name for name in ("nas/a", "nasty", "nas/usb/a", "far", "link/a") if on_network_share(tmp_path / name)]
    assert shared == ["nas/a", "far", "link/a"]


def test_a_library_moves_to_a_share_and_back(data_folder, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(database, "on_network_share", lambda folder: True)
        with Library(data_folder) as library, Library(data_folder) as other, ThreadPoolExecutor() as pool:
            assert pragma(library, "journal_mode") == "delete"
            scan = pool.submit(other.scan, jobs=1)
            for song in library.songs():
                Station.my_mix(library).record(song, "played")
            scan.result()
            assert not list(data_folder.glob("*-shm"))
    with Library(data_folder) as library:
        assert (pragma(library, "journal_mode"), pragma(library, "fullfsync")) == ("wal", 1)
        assert len(Station.my_mix(library).history()) == 20
