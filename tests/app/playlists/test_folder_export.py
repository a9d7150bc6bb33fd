import os
import re
import shutil
from dataclasses import replace

import hypothesis
import pytest
from hypothesis import strategies as st

from playlistgen import PlaylistgenError
from playlistgen.app.playlists.exporting import Export, export_songs
from playlistgen.files.carrying.folder_export import export_folder
from playlistgen.files.carrying.ledger import LEDGER, safe_stem
from playlistgen.files.playlists import read_playlist


@pytest.fixture
def songs(two_kinds):
    return two_kinds.songs("calm")[:4]


@pytest.fixture
def phone(tmp_path):
    (path := tmp_path / "phone").mkdir()
    return path


def contents(report):
    folder = report.playlist_file.parent
    return [(folder / entry.location).read_bytes() for entry in read_playlist(report.playlist_file)]


def originals(songs):
    return [song.path.read_bytes() for song in songs]


@hypothesis.given(st.one_of(st.text(max_size=300), st.sampled_from(["CON", "nul.x", "..", "a: b?. "])))
def test_any_title_gives_a_name_that_fat_accepts(text):
    stem = safe_stem(text)
    assert re.fullmatch(r'[^\0-\x1f<>:"/\\|?*]*[^\0-\x1f<>:"/\\|?*. ]', stem)
    assert len(stem.encode()) < 130
    assert stem.split(".")[0].upper() not in ("CON", "NUL")


def test_repeating_copies_only_changes(songs, phone, tmp_path):
    songs[1] = replace(songs[1], path=tmp_path / shutil.copy(songs[1].path, tmp_path))
    progress = []
    report = export_folder(phone, "Car", songs[:3], on_progress=lambda *both: progress.append(both))
    assert contents(report) == originals(songs[:3])
    assert progress[-1] == (sum(map(len, originals(songs[:3]))),) * 2
    songs[1].path.write_bytes(b"retagged")
    report = export_folder(phone, "Car", songs[1:])
    assert str(report) == "2 songs copied, 1 already there, 1 removed."
    assert contents(report) == originals(songs[1:])
    assert len(os.listdir(phone)) == 5


def test_files_that_it_did_not_write_are_never_touched(songs, phone):
    theirs = {"CALM 0.flac": b"theirs", "Car.m3u8": b"their list"}
    for name, content in theirs.items():
        (phone / name).write_bytes(content)
    export_folder(phone, "Car", songs)
    theirs["calm 1.flac"] = bytes(songs[1].path.stat().st_size)
    (phone / "calm 1.flac").write_bytes(theirs["calm 1.flac"])
    assert contents(export_folder(phone, "Car", songs)) == originals(songs)
    export_folder(phone, "Car", songs[3:])
    assert {name: (phone / name).read_bytes() for name in theirs} == theirs


def test_two_playlists_share_a_folder_and_equal_titles_get_two_files(songs, phone):
    songs = [replace(song, title="Same") for song in songs]
    first = export_folder(phone, "One", songs[:2])
    assert export_folder(phone, "Two", songs[1:3]).copied == 1
    assert contents(export_folder(phone, "Two", songs[3:])) == originals(songs[3:])
    assert contents(first) == originals(songs[:2])


def test_the_size_limit_lists_what_is_left_out(songs, phone):
    report = export_folder(phone, "Car", songs, sum(map(len, originals(songs[:2]))))
    assert contents(report) == originals(songs[:2])
    assert [song for song, _ in report.left_out] == songs[2:]
    with pytest.raises(PlaylistgenError, match="no room"):
        export_folder(phone, "Car", songs, 1)


def test_an_interrupted_export_is_continued(songs, phone):
    def stop(done, total):
        if done > total * 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_folder(phone, "Car", songs, on_progress=stop)
    assert sorted(os.listdir(phone)) == [LEDGER, "calm 0.flac", "calm 1.flac"]
    assert str(export_folder(phone, "Car", songs)) == "2 songs copied, 2 already there."


def test_the_music_folder_is_refused(two_kinds, songs):
    with pytest.raises(PlaylistgenError, match="outside your music folder"):
        export_songs(two_kinds, "", "Car", songs, Export(str(two_kinds.folders()[0] / "copies"), to_folder=True))


def test_a_copy_that_was_retagged_with_its_size_and_time_kept_is_not_removed(songs, phone):
    export_folder(phone, "Car", songs[:2])
    copy = next(phone.rglob("*calm 1*"))
    before = copy.stat()
    copy.write_bytes(copy.read_bytes().replace(b"calm 1", b"mine 1"))
    os.utime(copy, ns=(before.st_atime_ns, before.st_mtime_ns))
    export_folder(phone, "Car", songs[:1])
    assert b"mine 1" in copy.read_bytes()


def test_another_export_of_the_same_name_keeps_its_copies(two_kinds, songs, phone):
    export = Export(str(phone), to_folder=True, numbered=True)
    first = export_songs(two_kinds, "playlist 1", "Car", songs[:2], export)
    second = export_songs(two_kinds, "station 1", "Car", songs[2:], export)
    assert (contents(first), contents(second)) == (originals(songs[:2]), originals(songs[2:]))
    assert sorted(copy.name[:2] for copy in phone.rglob("*.flac")) == ["01", "01", "02", "02"]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_to_an_unplugged_drive_is_not_filled(songs, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "drive")
    with pytest.raises(FileExistsError):
        export_folder(tmp_path / "link", "Car", songs)
    assert not (tmp_path / "drive").exists()
