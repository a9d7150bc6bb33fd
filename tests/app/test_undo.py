from dataclasses import astuple

import pytest

from playlistgen import Library, PlaylistgenError, Shelves, SongMap, Station
from playlistgen.app.library.corrections import correct_tags
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.stations.evenings import forget_evening
from playlistgen.app.undo import last_change_id, redo, undo_change, undo_latest


def taught(library):
    songs = list(map(astuple, library.songs()))
    playlists = {playlist.name: playlist.song_ids for playlist in Playlist.all(library)}
    return songs, playlists, library.banned(), Shelves(library).paths(), list(SongMap(library).pins())


def test_every_kind_of_change_is_undone_in_turn_after_a_restart_and_named(plant):
    library = plant(2, 10)
    song, song_map = library.song, SongMap(library)
    Station.my_mix(library).record(song(1), "played")
    changes = {
        "rating 2 songs": lambda: library.opinions.rate([1, 2], 4),
        "making “Road”": lambda: Playlist.create(library, "Road", [1]),
        "putting 1 song on “Calm”": lambda: Shelves(library).put(song(3), "Calm"),
        "banning 1 song": lambda: library.rest(song(4), for_ever=True),
        "adding 2 songs to “Road”": lambda: Playlist.open(library, "Road").add([5, 6]),
        "changing the tags of 1 song": lambda: correct_tags(library, [7], {"year": "1999"}),
        "joining two songs": lambda: library.same_song(1, 8),
        "moving 1 song on the map": lambda: song_map.move_to_new_cell(song(10)),
        "forgetting 1 song that you heard": lambda: forget_evening(library),
    }
    before = {}
    for summary, change in changes.items():
        before[summary] = taught(library)
        change()
        assert taught(library) != before[summary]
    with Library(library.data_folder) as restarted:
        for summary in reversed(changes):
            assert (undo_latest(restarted), taught(restarted)) == (f"Undid {summary}.", before[summary])
        with pytest.raises(PlaylistgenError, match="nothing to undo"):
            undo_latest(restarted)
        assert redo(restarted) == "Redid putting 1 song on “Calm”."


def test_a_change_to_the_shelves_waits_for_the_later_ones(plant):
    library = plant(2, 10)
    Shelves(library).put(library.song(1), "Calm")
    first = last_change_id(library)
    Shelves(library).put(library.song(2), "Loud")
    with pytest.raises(PlaylistgenError, match="Later changes"):
        undo_change(library, first)
    assert Shelves(library).paths() == ["Calm", "Loud"]
