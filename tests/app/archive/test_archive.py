import json
import re
import shutil

import numpy as np
import pytest

from playlistgen import Library, Shelves, SongMap, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.stations.evenings import forget_evening
from playlistgen.app.stations.guests import set_guests
from playlistgen.app.undo import undo_latest
from playlistgen.domain import ChangeKind, InputError

from support.music import calm, retag, write


@pytest.fixture
def exported(two_kinds, scanned, tmp_path):
    song = two_kinds.find_song
    two_kinds.keep_out(KeptOut((str(scanned / "music/drums"),), ("Speech",), 30))
    station = Station.create(two_kinds, "Calm", [song("calm 0")])
    station.configure(adventure=0.5, search="year:1960-")
    for title, label in (("calm 1", "played"), ("calm 2", "skipped"), ("calm 3", "liked"), ("drums 1", "disliked")):
        station.record(song(title), label)
    two_kinds.rest(song("calm 4"), for_ever=True)
    Playlist.create(two_kinds, "Mix", [song(title).id for title in ("drums 2", "calm 1", "drums 2")])
    shelves = Shelves(two_kinds)
    shelves.put(song("calm 1"), "Soft/Chords")
    shelves.reach("Soft/Chords", -8)  # a song that was encoded again can tip a close suggestion
    shelves.create("Empty")
    shelves.boldness = 0.2
    song_map = SongMap(two_kinds)
    song_map.move_to_new_cell(song("calm 5"))
    song_map.rename_region(song_map.cells()[song_map.cell_of(song("calm 5"))], "Mine")
    export_library(two_kinds, tmp_path / "taught.json")
    return tmp_path / "taught.json"


def taught(library):
    station, song_map = Station.open(library, "Calm"), SongMap(library)
    snapshot = song_map.snapshot()
    return (
        station.options,
        [seed.title for seed in station.seeds],
        [(library.song(listen.song_id).title, listen.label, listen.at) for listen in station.history()],
        [song.title for song in library.songs_by_id(library.banned())],
        [(playlist.name, [song.title for song in playlist.songs]) for playlist in Playlist.all(library)],
        {song.title: snapshot.cells[snapshot.index(song_map.cell_of(song))].place for song in library.songs("calm")},
        {cell.place: snapshot.tree.path(cell.shelf) for cell in snapshot.cells},
        [song.title for song in song_map.pins()],
        song_map.weights(),
        {path: [song.title for song in Shelves(library).songs_on(path)] for path in Shelves(library).paths()},
        Shelves(library).boldness,
        "Mine" in song_map.regions().values(),
    )


@pytest.mark.parametrize("music_first", [True, False])
def test_everything_is_restored_where_the_music_lies_elsewhere(
    two_kinds, empty, exported, scanned, tmp_path, music_first
):
    elsewhere = shutil.copytree(scanned / "music", tmp_path / "other/Musik")
    retag((elsewhere / "calm/calm 1.flac").rename(elsewhere / "renamed.flac"), composer="New")
    (elsewhere / "calm/calm 3.flac").unlink()
    write(elsewhere / "calm/calm 3.wav", np.append(calm(3), [0.0] * 99).astype(np.float32)[9:], title="calm 3")
    if music_first:
        empty.scan([elsewhere], jobs=1)
    restored = restore_library(empty, exported)
    assert (restored.found, restored.offline) == ((20, 0) if music_first else (0, 8))
    assert ("will be kept out once" in str(restored)) != music_first
    empty.scan([elsewhere], jobs=1)
    for _ in range(2):
        assert taught(empty) == taught(two_kinds)
        assert empty.kept_out.folders == (str(elsewhere / "drums"),)
        assert [song.status for song in empty.songs()] == ["ready"] * 20
        restore_library(empty, exported)


def test_restoring_again_after_renaming_brings_no_old_name_back(two_kinds, exported):
    Station.open(two_kinds, "Calm").rename("Evening")
    Playlist.open(two_kinds, "Mix").rename("Party")
    Shelves(two_kinds).rename("Soft", "Gentle")
    restore_library(two_kinds, exported)
    assert [station.name for station in Station.all(two_kinds)] == ["My mix", "Evening"]
    assert len(Station.open(two_kinds, "Evening").history()) == 4
    assert [playlist.name for playlist in Playlist.all(two_kinds)] == ["Party"]
    assert Shelves(two_kinds).paths() == ["Empty", "Gentle", "Gentle/Chords"]


def test_a_deleted_station_comes_back_with_its_history(two_kinds, exported):
    before = taught(two_kinds)
    Station.open(two_kinds, "Calm").delete()
    restore_library(two_kinds, exported)
    assert taught(two_kinds) == before


def test_a_backup_with_a_pin_on_a_removed_song_can_be_restored(two_kinds, empty, exported):
    two_kinds.store.recordings.forget([two_kinds.find_song("calm 5").id])
    export_library(two_kinds, exported)
    assert restore_library(empty, exported).offline == 7


def test_history_is_in_order_of_time_whatever_was_restored_when(plant, tmp_path):
    here, there = plant(2, 5), plant(2, 5)
    for hour, label in enumerate(["played", "liked", "skipped", "disliked", "played", "skipped"]):
        library = (here, there)[hour % 2]
        library.clock = lambda hour=hour: 3600.0 * hour
        Station.my_mix(library).record(library.song(hour + 1), label)
    export_library(there, tmp_path / "there.json")
    restore_library(here, tmp_path / "there.json")
    assert [entry.song_id for entry in Station.my_mix(here).history()] == [6, 5, 4, 3, 2, 1]


def test_a_search_that_is_not_unicode_is_refused_and_exports_go_on(two_kinds, tmp_path):
    with pytest.raises(InputError, match="not valid Unicode"):
        Station.my_mix(two_kinds).configure(search="caf\udce9")
    two_kinds.keep_out(KeptOut(genres=("caf\udce9",)))
    export_library(two_kinds, tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["kept_out"]["genres"] == ["caf"]


def test_restored_listens_come_before_newer_ones(two_kinds, exported, scanned, tmp_path):
    with Library(tmp_path / "second") as library:
        library.scan([scanned / "music/calm/calm 9.flac"], jobs=1)
        station = Station.create(library, "calm")
        station.record(library.songs()[0], "played")
        restore_library(library, exported)
        assert [library.song(listen.song_id).title for listen in station.history(3)] == ["calm 9", "drums 1", "calm 3"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-200], "truncated"),
        (lambda text: "[" * 10**5, "not a whole export"),
        (lambda text: text.replace('"version":3', '"version":4'), "newer playlistgen"),
        (lambda text: text.replace('"skipped"', '"meh"'), r"listens\[1\].label"),
        (lambda text: json.dumps(json.loads(text) | {"songs": []}), "does not list it"),
        (lambda text: text.replace("year:1960-", "year:x"), "takes a number"),
    ],
)
def test_a_bad_file_is_explained_and_changes_nothing(empty, exported, change, cause):
    exported.write_text(change(exported.read_text()), "utf-8-sig")
    with pytest.raises(InputError, match=cause):
        restore_library(empty, exported)
    assert (empty.songs(), len(Station.all(empty))) == ([], 1)


def test_a_copy_in_the_same_place_is_preferred_and_another_artists_first_track_is_not_taken(empty, tmp_path):
    for name in ("Downloads/s.flac", "Album/s.flac"):
        write(tmp_path / "there" / name, calm(0))
    write(tmp_path / "there/Abba/Hits/01.flac", calm(1), title="SOS", artist="Abba")
    write(tmp_path / "here/Queen/Hits/01.mp3", calm(2), title="Flash", artist="Queen")
    shutil.copytree(tmp_path / "there/Album", tmp_path / "here/Album")
    with Library(tmp_path / "first") as first:
        first.new_scan([tmp_path / "there"]).run(analyse=False)
        first.opinions.rate(first.song_ids("abba"), 5)
        Playlist.create(first, "Mine", first.song_ids("folder:album"))
        export_library(first, tmp_path / "taught.json")
    empty.new_scan([tmp_path / "here"]).run(analyse=False)
    restore_library(empty, tmp_path / "taught.json")
    assert empty.store.playlists.entries(1) == empty.song_ids("folder:album")
    assert {song.title: song.rating for song in empty.songs()} == {"s": None, "Flash": None, "SOS": 5}


def test_settings_made_here_stand_a_replaced_map_is_reported_and_nothing_is_listed_twice(two_kinds, empty, exported):
    Shelves(two_kinds).boldness = 0.9
    SongMap(two_kinds).move_to_new_cell(two_kinds.find_song("calm 7"))
    assert "Undo on the map" in str(restore_library(two_kinds, exported))
    assert Shelves(two_kinds).boldness == 0.9
    exported.write_text(re.sub(r'"fingerprint":"[^"]*"', '"fingerprint":""', exported.read_text()))
    for _ in range(2):
        restore_library(empty, exported)
    assert len(empty.songs()) == 8


def test_restoring_again_leaves_what_was_changed_since(two_kinds, empty, exported, scanned):
    empty.scan([scanned / "music"], jobs=1)
    restore_library(empty, exported)
    playlist, shelves, song_map = Playlist.open(empty, "Mix"), Shelves(empty), SongMap(empty)
    playlist.rename("Party")
    playlist.add([1])
    shelves.rename("Empty", "Void")
    shelves.rename("Soft", "Gentle")
    shelves.take_off(empty.find_song("calm 1"))
    song_map.rename_region(next(region for region, name in song_map.regions().items() if name != "Mine"), "Also mine")
    before = taught(empty), song_map.regions()
    restore_library(empty, exported)
    assert (taught(empty), song_map.regions()) == before


def test_a_playlist_is_restored_beside_an_unrelated_one_with_the_same_songs(empty, exported, scanned):
    empty.scan([scanned / "music"], jobs=1)
    Playlist.create(empty, "Gym", [empty.find_song(title).id for title in ("drums 2", "calm 1", "drums 2")])
    restore_library(empty, exported)
    assert [playlist.name for playlist in Playlist.all(empty)] == ["Gym", "Mix"]


def test_what_is_done_between_a_restore_and_its_scan_can_be_undone(empty, exported, scanned):
    restore_library(empty, exported)
    forget_evening(empty)
    empty.scan([scanned / "music"], jobs=1)
    undo_latest(empty, ChangeKind.EVENING)
    assert len(Station.open(empty, "Calm").history()) == 4
    for _ in ("the map", "the shelves"):
        assert Shelves(empty).undo()
    assert (Shelves(empty).paths(), empty.store.groups.judgements().all) == ([], [])


def test_an_export_between_a_restore_and_its_scan_is_whole(two_kinds, empty, exported, scanned, tmp_path):
    restore_library(empty, exported)
    export_library(empty, exported)
    with Library(tmp_path / "third") as third:
        third.scan([scanned / "music"], jobs=1)
        restore_library(third, exported)
        assert taught(third) == taught(two_kinds)


def test_why_a_listen_was_not_counted_is_restored(two_kinds, empty, tmp_path):
    set_guests(two_kinds, True)
    Station.my_mix(two_kinds).record(two_kinds.song(1), "skipped")
    export_library(two_kinds, tmp_path / "taught.json")
    restore_library(empty, tmp_path / "taught.json")
    assert [entry.why_not_counted for entry in Station.my_mix(empty).history()] == ["guests"]
