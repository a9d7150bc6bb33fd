"""What the releases stored opens whole: libraries of formats 5 and 11, and a backup of version 1."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from playlistgen import Library, Shelves, SongMap, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.stations.tuning import next_round
from playlistgen.app.undo import undo_latest
from playlistgen.domain import ChangeKind
from playlistgen.store import schema

from support.listener import listen_counts
from support.music import calm, drums, write

DATA = Path(__file__).parents[1] / "data"
MAP = json.loads((DATA / "map-5.json").read_text())


def first_release(folder):
    connection = sqlite3.connect(folder / "library.sqlite")
    for script in (*schema.MIGRATIONS[:5], DATA / "library-5.sql"):
        connection.executescript(script.read_text("utf-8"))
    connection.execute("PRAGMA user_version = 5")
    return connection


@pytest.fixture
def released(tmp_path):
    first_release(tmp_path).close()
    with Library(tmp_path) as library:
        yield library


def history(station):
    return [(station.library.song(entry.song_id).title, entry.label) for entry in reversed(station.history())]


def assert_whole(library):
    song, station, song_map = library.find_song, Station.open(library, "Focus"), SongMap(library)
    assert history(station) == [
        ("calm 1", "played"),
        ("drums 1", "skipped"),
        ("calm 2", "liked"),
        ("drums 2", "disliked"),
        ("calm 3", "disliked"),
        ("calm 3", "liked"),
        ("drums 3", "disliked"),
    ]
    assert station.verdict(song("calm 3")) == "liked"
    assert list(listen_counts(library, [song("calm 2").id]).values()) == [(1, 0)]
    assert not {"drums 2", "drums 3", "calm 4"} & {pick.title for pick in station.upcoming(20)}
    assert song("drums 4") not in next_round(station, 20).offered
    assert [pinned.title for pinned in song_map.pins()] == ["calm 7", "drums 6", "calm 5"]
    weights = song_map.weights()
    shrunk = sum(weights[name] for name in MAP["weights"]) / 8  # by the facets that a scan has added
    assert {name: weights[name] / shrunk for name in MAP["weights"]} == pytest.approx(MAP["weights"], abs=1e-6)
    assert list(station.options.own_weights) == list(MAP["weights"])
    assert np.ptp(np.concatenate(list(station.options.own_weights.values()))) > 0.01
    unshelved = [each for each in library.songs() if each in song_map.pins() or not song_map.shelves.suggest(each)]
    assert {each.title: song_map.cell_of(each) for each in song_map.pins()}.items() <= MAP["cells"].items()
    assert np.mean([song_map.cell_of(each) == MAP["cells"][each.title] for each in unshelved]) > 0.7
    assert song_map.regions()[song_map.cells()[song_map.cell_of(song("calm 1"))]] == "Soft"
    assert song_map.regions()[song_map.cells()[song_map.cell_of(song("calm 7"))]] == "Mine"
    assert [each.title for each in Shelves(library).songs_on("Soft/Chords")] == ["calm 1", "calm 2"]
    assert [each.title for each in Playlist.open(library, "Mix").songs] == ["drums 2", "calm 1", "drums 2"]
    library.verify()


def test_a_released_library_opens_whole(released):
    assert_whole(released)


def test_its_undo_and_its_forgotten_evening_still_work(released):
    song_map, pins = SongMap(released), []
    assert song_map.redo()
    while True:
        pins.append((len(song_map.pins()), len(song_map.shelves.paths())))
        if not song_map.undo():
            break
    assert pins == [(2, 2), (3, 2), (3, 0), (3, 0), (2, 0), (1, 0), (0, 0)]
    undo_latest(released, ChangeKind.EVENING)
    assert history(Station.open(released, "Focus"))[-2:] == [("drums 8", "liked"), ("drums 9", "skipped")]


def test_its_export_can_be_restored_although_a_search_held_stray_bytes(released, two_kinds, tmp_path):
    export_library(released, tmp_path / "again.json")
    restore_library(two_kinds, tmp_path / "again.json")
    assert_whole(two_kinds)
    assert Station.my_mix(two_kinds).options.search == "caf"


def test_a_version_1_backup_is_restored_whole(two_kinds):
    restore_library(two_kinds, DATA / "backup-1.json")
    assert_whole(two_kinds)


def test_a_version_1_backup_adds_nothing_to_the_library_that_it_came_from(released):
    assert not restore_library(released, DATA / "backup-1.json").map_replaced
    assert_whole(released)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Portland OR 1999", "Portland or 1999"),
        ('"now OR never" artist:OR', '"now OR never" artist:or'),
        ("(genre:jazz rating:5 -played:x", '"(genre:jazz" "rating:5" "-played:x"'),
        ("genre: jazz -year:1960-1969 title:mood:x", "genre: jazz -year:1960-1969 title:mood:x"),
    ],
)
def test_a_search_of_the_first_release_keeps_its_meaning(two_kinds, tmp_path, old, new):
    with closing(first_release(tmp_path)) as connection, connection:
        connection.execute("UPDATE stations SET options = json_set(options, '$.search', ?)", [old])
    with Library(tmp_path) as library:
        assert Station.open(library, "Focus").options.search == new
    backup = json.loads((DATA / "backup-1.json").read_text("utf-8"))
    backup["stations"][0]["search"] = old
    (tmp_path / "old.json").write_text(json.dumps(backup))
    restore_library(two_kinds, tmp_path / "old.json")
    assert Station.my_mix(two_kinds).options.search == new


def test_a_search_that_was_typed_since_the_first_release_is_not_converted(tmp_path, monkeypatch):
    with closing(first_release(tmp_path)) as connection:
        connection.execute("UPDATE stations SET options = json_set(options, '$.search', 'this OR that')")
        connection.commit()
        with monkeypatch.context() as second_release:
            second_release.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:11])
            schema.migrate(connection, tmp_path / "library.sqlite")
        connection.execute("UPDATE stations SET options = json_set(options, '$.search', 'rock OR pop') WHERE id = 1")
        connection.commit()
    with Library(tmp_path) as library:
        assert [station.options.search for station in Station.all(library)] == ["rock OR pop", "this or that"]


def test_a_library_that_the_second_release_had_split_is_joined_and_its_restore_completed(
    tmp_path, monkeypatch, quick_scans
):
    with monkeypatch.context() as earlier:
        earlier.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:11])
        with closing(sqlite3.connect(tmp_path / "library.sqlite", isolation_level=None)) as connection:
            schema.migrate(connection, tmp_path / "library.sqlite")
            connection.executescript((DATA / "library-11.sql").read_text("utf-8"))
            connection.execute("UPDATE folders SET path = ? WHERE path = ?", [bytes(tmp_path / "drive"), b"/drive"])
    for number in range(8):
        name = f"{'Far' if number < 4 else 'New'}/{number}.{'mp3' if number == 4 else 'flac'}"
        write(tmp_path / "drive" / name, calm(number) + drums(number) / 8, title=f"Song {number}", artist="Oda")
    with Library(tmp_path) as library:
        library.verify()
        library.scan()
        assert {song.status for song in library.songs()} == {"ready"}
        taught = {song.title: (song.rating, song.plays) for song in library.songs() if song.rating or song.plays}
        assert taught == {"Song 0": (2, 0), "Song 4": (5, 2), "Song 6": (None, 9), "Song 7": (3, 0)}
        assert [song.title for song in Playlist.open(library, "Best").songs] == ["Song 4", "Neap"]
        assert library.kept_out.folders == (str(tmp_path / "drive/Far"),)
        assert library.songs_by_id(library.store.groups.judgements().pins) == library.songs("title:0")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Shelf:life -shelf:x", '"Shelf:life" "-shelf:x"'),
        ('"top shelf:a" album:shelf:b', '"top shelf:a" album:shelf:b'),
    ],
)
def test_a_search_from_before_shelf_was_a_keyword_keeps_its_meaning(tmp_path, monkeypatch, old, new):
    with closing(first_release(tmp_path)) as connection:
        with monkeypatch.context() as second_release:
            second_release.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:11])
            schema.migrate(connection, tmp_path / "library.sqlite")
        connection.execute("UPDATE stations SET options = json_set(options, '$.search', ?) WHERE id = 1", [old])
        connection.execute("UPDATE playlists SET recipe = json_object('type', 'live', 'search', ?)", [old])
        connection.commit()
    with Library(tmp_path) as library:
        assert Station.my_mix(library).options.search == Playlist.open(library, "Mix").recipe.search == new
