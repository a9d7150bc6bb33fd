"""Cloud placeholders, Unicode forms and long paths."""

import os
import shutil
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

from playlistgen import PlaylistgenError, Station
from playlistgen.app.library.song_files import cover_pixels
from playlistgen.app.playlists.exporting import Export, export_songs
from playlistgen.audio.playback.decoders import Decoder
from playlistgen.cli import main
from playlistgen.domain import disk, long_path, shown_path
from playlistgen.domain.disk import extended_form, usual_form
from playlistgen.files import covers, walk
from playlistgen.files.carrying.folder_export import export_folder
from playlistgen.files.playlists import read_playlist, write_playlist
from playlistgen.files.spelling import Speller
from playlistgen.files.worker_pool import WorkerPool

from support.music import calm, drums, write


@pytest.fixture
def cloud(monkeypatch):
    """cloud(path, True) evicts a file. The test fails if an evicted one is asked for."""
    evicted = {}  # their sizes stand for the mark, which only a cloud's driver can set

    def set_evicted(path, in_cloud):
        evicted.pop(str(path), None)
        if in_cloud:
            evicted[str(path)] = path.stat().st_size

    def ask(pool, request, ask=WorkerPool._ask):
        assert str(request.path) not in evicted
        return ask(pool, request)

    for module in (disk, walk):
        monkeypatch.setattr(module, "is_placeholder", lambda facts: facts.st_size in evicted.values())
    monkeypatch.setattr(WorkerPool, "_ask", ask)
    return set_evicted


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({"st_file_attributes": 0x40_0420}, True),  # OneDrive, online only
        ({"st_file_attributes": 0x1020}, True),
        ({"st_file_attributes": 0x8_0420}, False),  # "Always keep on this device"
        ({"st_flags": 0x4000_0060}, True),
        ({"st_flags": 0x20}, False),  # compressed
        ({}, False),
    ],
)
def test_the_marks_of_a_placeholder(marks, expected):
    assert disk.is_placeholder(type("Facts", (), marks)) is expected


def test_placeholders_are_listed_as_offline_and_never_read(empty, tmp_path, cloud, monkeypatch):
    here = write(tmp_path / "m/here.flac", calm(0), title="Here")
    away = write(tmp_path / "m/01 away.flac", drums(0), title="Away")
    cloud(away, True)
    report = empty.scan([tmp_path / "m"], jobs=1)
    assert (report.found, report.in_cloud, "cloud" in report.notes[0]) == (2, 1, True)
    assert {song.title: song.status for song in empty.songs()} == {"Here": "ready", "01 away": "offline"}
    monkeypatch.setattr(covers, "_embedded", lambda path: pytest.fail("it was opened"))
    assert not cover_pixels(empty.find_song("away"), 8)
    assert not empty.welcome_back()
    ids = sorted(empty.song_ids())
    cloud(away, False)
    cloud(here, True)
    empty.scan(jobs=1)
    assert {song.title: song.status for song in empty.songs()} == {"Here": "offline", "Away": "ready"}
    cloud(here, False)
    assert empty.welcome_back()
    assert (empty.scan(jobs=1).analysed, sorted(empty.song_ids())) == (0, ids)


def test_a_song_that_moved_while_in_the_cloud_keeps_its_history(empty, tmp_path, cloud):
    path = write(tmp_path / "m/old.flac", calm(0), title="Kept")
    empty.scan([tmp_path / "m"], jobs=1)
    Station.my_mix(empty).record(song := empty.find_song("Kept"), "played")
    cloud(path := path.rename(path.with_name("new.flac")), True)
    empty.scan(jobs=1)
    cloud(path, False)
    empty.scan(jobs=1)
    assert [(each.id, each.path, each.status) for each in empty.songs()] == [(song.id, path, "ready")]


def test_a_song_in_the_cloud_is_neither_forgotten_nor_taken_for_a_copy_that_is_opened(empty, tmp_path, cloud):
    path = write(tmp_path / "m/a.flac", calm(0))
    empty.scan([tmp_path / "m"], jobs=1)
    (song,) = empty.songs()
    copy = write(tmp_path / "downloads/a.flac", calm(0), comments="x" * 50_000)
    cloud(path, True)
    assert empty.scan([copy], jobs=1).moved == 0
    empty.scan(jobs=1)
    assert empty.forget(empty.forgettable(empty.problems())) == 0
    assert [(own.path, own.status) for own in empty.store.songs.as_stored([song.id])] == [(path, "offline")]
    assert empty.song(song.id).path == copy


def test_a_placeholder_that_was_never_read_leaves_no_ghost(empty, tmp_path, cloud):
    cloud(path := write(tmp_path / "m/old.flac", calm(0)), True)
    shutil.copy(path, tmp_path / "m/film.mp4")
    empty.scan([tmp_path / "m"], jobs=1)
    cloud(path, False)
    cloud(path := path.rename(path.with_name("new.flac")), True)
    empty.scan(jobs=1)
    cloud(path, False)
    assert not empty.welcome_back()
    assert [(song.path, song.status) for song in empty.songs()] == [(path, "offline")]


@pytest.mark.parametrize(("stored", "given"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_path_in_the_other_unicode_form_names_the_same_song(empty, tmp_path, stored, given):
    path, other = (tmp_path / unicodedata.normalize(form, "Björk/Début/Vénus.flac") for form in (stored, given))
    write(path, calm(0))
    empty.scan([other.parents[1]], jobs=1)
    assert empty.scan([other], jobs=1).listed == 0
    assert [song.path for song in empty.songs_at(other)] == [song.path for song in empty.songs()] == [path]


@pytest.mark.parametrize(("stored", "given"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_folder_in_the_other_unicode_form_is_the_same_folder_to_every_command(empty, tmp_path, capsys, stored, given):
    folder, other = (tmp_path / unicodedata.normalize(form, "Björk") for form in (stored, given))
    write(folder / "a.flac", calm(0))
    empty.scan([folder], jobs=1)
    for command, said in (("shelf put Iceland", "1 song filed"), ("steer keep-out --folder", "1 song")):
        assert main(["--library", str(empty.data_folder), *command.split(), str(other)]) == 0
        assert said in capsys.readouterr().err
    with pytest.raises(PlaylistgenError, match="outside your music folder"):
        export_songs(empty, "", "Car", empty.songs(), Export(str(other / "copies"), to_folder=True))


@pytest.mark.parametrize(
    ("usual", "extended"),
    [(r"C:\Music\a.mp3", r"\\?\C:\Music\a.mp3"), (r"\\nas\music\a.mp3", r"\\?\UNC\nas\music\a.mp3")],
)
def test_the_extended_form_of_a_windows_path(usual, extended):
    assert extended_form(usual) == extended_form(extended) == extended
    assert usual_form(extended) == usual_form(usual) == shown_path(extended) == usual


@pytest.fixture
def two_forms(monkeypatch):
    """Off Windows, `//a` stands for the extended form of `/a`: the same file, under an unequal path."""
    if sys.platform != "win32":
        monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="win32"))
        monkeypatch.setattr(disk, "extended_form", lambda path: "//" + path.lstrip("/"))
        monkeypatch.setattr(disk, "usual_form", lambda path: path[1:] if path.startswith("//") else path)


def test_a_song_at_a_long_path_is_scanned_played_and_exported(empty, tmp_path, two_forms):
    path = tmp_path.joinpath("m", *(letter * 90 for letter in "abc"), "song.flac")
    long_path(path.parent).mkdir(parents=True)
    shutil.copy(write(tmp_path / "song.flac", calm(0)), long_path(path))
    empty.scan([tmp_path / "m"], jobs=1)
    (song,) = empty.songs_at(path)
    assert (song.path, song.status) == (path, "ready")
    decoder = Decoder()
    try:
        assert len(decoder.read(song.path, 0, 100, 44_100)[1]) == 100
    finally:
        decoder.close()
    report = export_folder(path.with_name("copy"), "List", [song])
    write_playlist(path.with_name("list.m3u8"), [song], relative=True)
    for playlist in (report.playlist_file, path.with_name("list.m3u8")):
        assert [entry.location for entry in read_playlist(playlist)] == ["song.flac"]


@pytest.mark.skipif(sys.platform == "win32", reason="a pipe has no path there")
def test_a_pipe_is_refused_as_a_playlist_file():
    reading, writing = os.pipe()
    with open(reading), open(writing, "w"), pytest.raises(PlaylistgenError, match="is not a file"):
        write_playlist(Path(f"/dev/fd/{writing}"), [])


@pytest.mark.skipif(sys.platform != "linux", reason="a link stands in for a drive that ignores case")
def test_a_folder_typed_in_another_case_is_spelt_as_it_is_listed(tmp_path, monkeypatch):
    for name in ("ABBA", "Blur"):
        (tmp_path / name).mkdir()
    (tmp_path / "abba").symlink_to("ABBA")
    monkeypatch.setattr(os, "listdir", lambda path, real=os.listdir: [name for name in real(path) if name != "abba"])
    assert [Speller().as_listed(tmp_path / name).name for name in ("abba", "blur")] == ["ABBA", "blur"]


def test_windows_waits_for_a_file_that_a_virus_scanner_holds(tmp_path, monkeypatch):
    refusals = [PermissionError()] * 2

    def replace(path, target, real=Path.replace):
        if refusals:
            raise refusals.pop()
        return real(path, target)

    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(Path, "replace", replace)
    with disk.replacing(tmp_path / "list.m3u8") as file:
        file.write(b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
