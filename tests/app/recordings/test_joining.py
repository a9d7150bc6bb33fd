import shutil
from dataclasses import replace

import numpy as np
import pytest

from playlistgen import Shelves, SongMap, Station
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.library.corrections import correct_tags, take_back_corrections
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import LiveRule
from playlistgen.app.undo import undo_latest
from playlistgen.files import walk

from support.music import calm, drums, retag, write

pytestmark = pytest.mark.usefixtures("quick_scans")
ODA = {"artist": "Oda", "album": "Tides"}


def tune(number, seconds=3):
    return calm(number, seconds) + drums(number, seconds) / 8


@pytest.fixture
def music(empty, tmp_path):
    for number, title in enumerate(("Ebb", "Flood", "Neap")):
        write(tmp_path / f"music/Tides/{number}.flac", tune(number), title=title, **ODA)
    empty.scan([tmp_path / "music"])
    empty.opinions.rate(empty.song_ids("ebb"), 5)
    return tmp_path / "music"


def stars(library):
    return sorted((song.title, song.rating, song.playable) for song in library.songs() if song.rating)


def test_a_song_that_the_caller_kept_works_after_its_file_was_converted(empty, music):
    song = empty.find_song("ebb")
    SongMap(empty).move_to_new_cell(song)
    station = Station.create(empty, "Sea", [song])
    song.path.unlink()
    new = write(music / "Other/untitled.mp3", tune(0))
    empty.scan()
    station.record(song, "played")
    pinned = list(SongMap(empty).pins())
    Shelves(empty).put(song, "Calm")
    (now,) = station.seeds
    assert (now.path, now.rating, now.plays, now.added) == (new, 5, 1, song.added)
    assert (empty.song(song.id), pinned, Shelves(empty).shelf_of(song)) == (now, [now], "Calm")
    assert (len(empty.songs()), empty.problems(), len(empty.similar(song, 9))) == (3, [], 2)


def test_other_audio_with_the_same_tags_is_in_doubt_until_the_listener_settles_it(empty, music):
    write(music / "Tides/0.flac", drums(7), title="Ebb", **ODA)
    empty.scan()
    ((lost, found, reason),) = empty.doubts()
    assert (stars(empty), "sounds different" in reason) == ([("Ebb", 5, False)], True)
    empty.same_song(lost.id, found.id)
    empty.scan()
    assert (stars(empty), empty.doubts()) == ([("Ebb", 5, True)], [])
    undo_latest(empty)
    assert (stars(empty), len(empty.doubts())) == ([("Ebb", 5, False)], 1)
    empty.not_same_song(lost.id, found.id)
    assert empty.doubts() == []


def test_parted_copies_each_keep_what_was_taught_through_them_and_stay_apart(empty, music):
    original = empty.find_song("ebb")
    correct_tags(empty, [original.id], {"genre": "Sea"})
    shutil.copy(original.path, path := music / "copy.flac")
    empty.scan()
    copy = empty.find_song(str(path))
    empty.opinions.rate([copy.id], 2)
    assert [(song.rating, song.genre) for song in empty.songs("ebb")] == [(2, "Sea")] * 2
    empty.not_same_song(copy.id, original.id)
    shutil.copy(original.path, music / "third.flac")
    empty.scan()
    assert [(song.rating, song.genre) for song in empty.songs_by_id([original.id, copy.id])] == [(5, "Sea"), (2, "")]


def test_a_corrected_album_stays_off_the_copy_on_another_album(empty, music):
    write(music / "Hits/7.mp3", tune(0), title="Ebb", artist="Oda", album="Hits")
    empty.scan()
    correct_tags(empty, empty.song_ids("ebb album:tides"), {"album": "High Tides", "artist": "Oda Venn"})
    assert sorted(song.album for song in empty.songs("venn")) == ["High Tides", "Hits"]
    take_back_corrections(empty, empty.song_ids("ebb album:hits"))
    assert sorted((song.album, song.artist) for song in empty.songs("ebb")) == [("High Tides", "Oda"), ("Hits", "Oda")]


def test_another_version_with_the_same_opening_is_no_copy(empty, tmp_path):
    sound = tune(0, 30)
    write(tmp_path / "music/a.wav", sound, title="Ebb")
    write(tmp_path / "music/b.wav", np.append(sound[: len(sound) // 2], drums(3, 15)), title="Ebb (dub)")
    empty.scan([tmp_path / "music"])
    one, other = empty.store.identities.get([1, 2])
    assert (one.fingerprint == other.fingerprint, one.recording == other.recording) == (True, False)


def test_a_removed_folder_is_hidden_everywhere_and_comes_back_whole(empty, music, tmp_path):
    ebb, flood = empty.find_song("ebb"), empty.find_song("flood")
    empty.scan([write(tmp_path / "more/x.flac", tune(5)).parent])
    other = empty.find_song("x.flac")
    playlist = Playlist.create(empty, "Mine", [ebb.id, other.id, flood.id])
    station = Station.create(empty, "Sea", [ebb, other])
    station.record(flood, "played")
    shelves = Shelves(empty)
    shelves.put([ebb, other], "Calm")
    empty.remove_folder(music)
    empty.scan()
    assert empty.songs() == playlist.songs == station.seeds == shelves.songs_on("Calm") == [other]
    assert (station.history(), empty.problems(), empty.forget(empty.forgettable([ebb.id]))) == ([], [], 0)
    assert empty.loss(empty.removed_songs()) == "1 rating, 1 play, 2 places in playlists and 1 place on a shelf"
    playlist.add([other.id])
    station.set_seeds([])
    shelves.create("Soft")
    shelves.merge("Calm", "Soft")
    assert empty.scan([music / "Tides"]).analysed == 0
    assert (playlist.songs, station.seeds, len(station.history())) == ([ebb, other, flood, other], [ebb], 1)
    assert shelves.shelf_of(ebb) == "Soft"


def test_songs_that_were_listed_from_a_snapshot_folder_are_hidden(empty, music, monkeypatch):
    shutil.copytree(music / "Tides", music / "@Recently-Snapshot/Tides")
    with monkeypatch.context() as earlier:
        earlier.setattr(walk, "_is_litter", lambda folder: False)
        empty.scan()
    empty.opinions.rate(empty.song_ids("flood snapshot"), 3)
    empty.scan()
    assert (len(empty.songs()), stars(empty)) == (3, [("Ebb", 5, True), ("Flood", 3, True)])


def cue(path, tracks):
    lines = [f'TRACK {n} AUDIO\nTITLE "{title}"\nINDEX 01 0:{at}:0' for n, (title, at) in enumerate(tracks, 1)]
    path.with_suffix(".cue").write_text("\n".join([f'FILE "{path.name}" WAVE', *lines]))


def test_a_track_is_known_by_where_it_lies_and_a_whole_file_passes_its_history_on(empty, tmp_path):
    path = write(tmp_path / "music/all.flac", np.concatenate([tune(number, 4) for number in range(4)]))
    empty.scan([path.parent])
    (whole,) = empty.songs()
    Station.my_mix(empty).record(whole, "played")
    correct_tags(empty, [whole.id], {"title": "All of it", "genre": "Sea"})
    cue(path, [("A", 0), ("C", 8), ("D", 12)])
    empty.scan()
    assert [(song.title, song.genre, song.plays) for song in empty.songs()] == [(title, "Sea", 1) for title in "ACD"]
    empty.opinions.rate(empty.song_ids("title:c"), 4)
    cue(path, [("A", 0), ("B", 5), ("Sea", 8), ("D", 12)])
    empty.scan()
    assert stars(empty) == [("Sea", 4, True)]


@pytest.mark.parametrize("how", ["moved", "renamed", "copied first", "converted"])
def test_rules_that_name_a_folder_follow_its_music(empty, music, tmp_path, how):
    write(music / "Other/x.flac", tune(5))
    empty.scan()
    empty.keep_out(KeptOut((str(music / "Tides"),)))
    station = Station.create(empty, "No tides")
    station.configure(search=f'-folder:"{music}/tides"')
    playlist = Playlist.create(empty, "Tides", recipe=LiveRule("folder:music/tides"))
    new = tmp_path / "drive" / ("Sea" if how == "renamed" else "Tides")
    shutil.copytree(music / "Tides", new)
    for path in new.iterdir() if how == "converted" else ():
        path.unlink()
        write(path.with_suffix(".mp3"), tune(int(path.stem)))
    if how == "copied first":
        empty.scan([new.parent])
        assert len(empty.kept_out_ids()) == 6
    shutil.rmtree(music / "Tides")
    empty.scan([music, new.parent])
    assert empty.kept_out_ids() == set(playlist.song_ids) == set(empty.song_ids("folder:drive"))
    assert [song.title for song in empty.songs(station.options.search)] == ["x"]


@pytest.mark.parametrize("name", ["Duplicates", "Backup/Tides"])
def test_a_rule_does_not_follow_to_songs_that_were_there_before_it_nor_after_one_song(empty, music, name):
    shutil.copytree(music / "Tides", music / name)
    retag(write(music / name / "single.flac", tune(6)), title="Single")
    empty.scan()
    empty.keep_out(rules := replace(empty.kept_out, folders=(str(music / name),)))
    (music / name / "single.flac").rename(music / "Tides/single.flac")
    shutil.rmtree(music / name)
    empty.scan()
    assert (empty.kept_out, empty.kept_out_ids()) == (rules, set())


def test_the_record_and_likes_go_on_counting_after_a_conversion(empty, music):
    def known(song):
        catalog = empty.catalog()
        (row,) = catalog.rows([song.id])
        record = empty.record(catalog)
        return record.opinions[row], row in record.favourites(catalog.suggestable)[0], len(record.lately_played_ids)

    song, station = empty.find_song("flood"), Station.my_mix(empty)
    for label in ("played", "played", "liked"):
        station.record(song, label)
    assert known(song) == (1, True, 2)
    song.path.unlink()
    write(music / "Other/untitled.mp3", tune(1))
    empty.scan()
    now = empty.song(song.id)
    assert (now.id != song.id, known(now)) == (True, (1, True, 2))
    assert station.chances([song]) == pytest.approx(station.chances([now]), abs=1e-3)
