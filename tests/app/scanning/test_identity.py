import os
import shutil
import threading

import numpy as np
import pytest

from playlistgen import SongMap, Station
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.scanning import folder_diff
from playlistgen.audio import waveform_match
from playlistgen.audio.excerpts import RATE, read_excerpts
from playlistgen.domain import long_path
from playlistgen.files import timeouts

from support.music import calm, drums, retag, write


@pytest.fixture
def own(empty, tmp_path):
    """A library of four songs whose files a test may change."""
    for number in range(4):
        write(tmp_path / f"music/album/{number}.flac", drums(number), title=f"song {number}")
    empty.scan([tmp_path / "music"], jobs=1)
    return empty, tmp_path / "music/album"


def ids(library):
    return {song.title: song.id for song in library.songs()}


def test_history_pins_and_places_follow_songs_that_are_swapped_renumbered_and_retagged(own):
    library, album = own
    before, songs = ids(library), library.songs()
    Station.my_mix(library).record(songs[0], "liked")
    playlist = Playlist.create(library, "Mine", [song.id for song in songs])
    SongMap(library).move_to_new_cell(songs[2])
    for old, new in (("0", "x"), ("1", "0"), ("x", "1"), ("3", "4"), ("2", "3")):
        (album / f"{old}.flac").rename(album / f"{new}.flac")
    retag(album / "3.flac", artist="Somebody")
    write(album / "2.flac", calm(0), title="new")

    report = library.scan(jobs=1)

    assert (report.moved, report.analysed) == (4, 1)
    assert ids(library) == before | {"new": 5}
    assert [(song.path.stem, song.status) for song in playlist.songs] == [(name, "ready") for name in "1034"]
    assert Station.my_mix(library).verdict(library.find_song("song 0")) == "liked"
    assert [song.title for song in SongMap(library).pins()] == ["song 2"]


def test_a_song_that_another_is_moved_over_goes_offline_and_only_the_listener_deletes_it(own):
    library, album = own
    before = ids(library)
    library.opinions.rate([before["song 0"]], 5)
    (album / "1.flac").replace(album / "0.flac")
    library.scan(jobs=1)
    assert ids(library) == before
    assert [library.song(before[title]).status for title in ("song 0", "song 1")] == ["offline", "ready"]
    assert library.forget(library.forgettable(before.values())) == 1
    assert list(ids(library)) == ["song 1", "song 2", "song 3"]


def test_copying_scanning_and_then_deleting_is_a_move(own):
    library, album = own
    before = ids(library)
    shutil.copytree(album, album.with_name("copy"))
    assert library.scan(jobs=1).analysed == 0
    shutil.rmtree(album)
    assert library.scan(jobs=1).analysed == 0
    assert [(song.title, song.status) for song in library.songs()] == [(title, "ready") for title in before]
    assert library.songs_by_id(before.values()) == library.songs()


def test_an_empty_mount_point_makes_songs_offline_and_they_come_back_whole(own, tmp_path):
    library, album = own
    before = library.songs()
    album.rename(tmp_path / "unplugged")
    library.scan()
    assert ({song.status for song in library.songs()}, Station.my_mix(library).upcoming(3)) == ({"offline"}, [])
    (tmp_path / "unplugged").rename(album)
    assert (library.scan().listed, library.songs()) == (0, before)


def test_a_share_that_stalls_is_offline_and_no_failure(own, monkeypatch):
    library, album = own
    before, answered, scandir = library.songs(), threading.Event(), os.scandir
    monkeypatch.setattr(timeouts, "SECONDS", 0.3)
    monkeypatch.setattr(os, "scandir", lambda path: (path != long_path(album) or answered.wait()) and scandir(path))
    report = library.scan()
    answered.set()
    assert (report.problems, {song.status for song in library.songs()}) == (
        [(album, "it does not answer")],
        {"offline"},
    )
    assert (library.scan().analysed, library.songs()) == (0, before)


def test_a_drive_that_goes_during_the_analysis_leaves_no_failures(empty, tmp_path):
    for number in range(4):
        write(tmp_path / f"music/{number}.flac", drums(number))

    def unplug(_):
        if (tmp_path / "music").exists():
            (tmp_path / "music").rename(tmp_path / "away")

    assert empty.new_scan([tmp_path / "music"], 1, unplug).run().failed == 0
    assert {song.status for song in empty.songs()} == {"offline"}


def test_a_scan_that_nobody_asked_for_waits_for_a_file_to_be_copied(own):
    library, album = own
    path = write(album / "new.flac", calm(0))
    assert library.new_scan().run(analyse=False, unasked=True).listed == 0
    os.utime(path, (1e9, 1e9))
    assert library.new_scan().run(analyse=False, unasked=True).listed == 1


def test_one_recording_in_other_formats_plays_once_but_another_mix_is_its_own(empty, tmp_path):
    music = drums(0, 8) / 4 + calm(0, 8)
    write(tmp_path / "music/a.flac", music)
    write(tmp_path / "music/b.mp3", music)
    write(tmp_path / "music/c.m4a", np.concatenate([np.zeros(30_000, "f4"), music / 2]))
    write(tmp_path / "music/sung.flac", music + calm(5, 8))
    empty.scan([tmp_path / "music"], jobs=1)
    assert sorted(song.title for song in Station.my_mix(empty).upcoming(9))[1:] == ["sung"]


@pytest.mark.parametrize(("gain", "delay"), [(1, 0), (0.3, 1234), (-1, 40_000)])
def test_a_sketch_finds_its_sound_at_any_offset_and_level_and_no_other(tmp_path, gain, delay):
    sound, other = np.random.default_rng(0).normal(0, 0.1, (2, 6 * RATE)).astype("f4")
    sketch = waveform_match.sketch_of(read_excerpts(write(tmp_path / "a.flac", sound, RATE)))
    copy = write(tmp_path / "b.flac", np.append(np.zeros(delay, "f4"), gain * sound), RATE)
    assert len(sketch) < 400
    assert waveform_match.likeness(sketch, copy, 0, 6) == pytest.approx(1, abs=1e-3)
    assert waveform_match.likeness(sketch, write(tmp_path / "c.flac", other, RATE), 0, 6) < 0.5


def test_a_name_that_changes_only_in_case_is_a_move_where_the_old_one_still_answers(own, monkeypatch):
    library, album = own
    before = ids(library)
    album.rename(album.with_name("between")).rename(album.with_name("Album"))
    monkeypatch.setattr(folder_diff, "absent", lambda paths: [False] * len(paths))
    library.scan(jobs=1)
    assert [(song.id, song.path.parent.name) for song in library.songs()] == [(n, "Album") for n in before.values()]
