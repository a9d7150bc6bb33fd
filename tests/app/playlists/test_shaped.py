from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from playlistgen.app.playlists.finishing import fitted, replace_in, topped_up
from playlistgen.app.playlists.generate import Length, shaped_playlist
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import CURVES, Shape, SongSource
from playlistgen.app.undo import last_change_id, undo_change
from playlistgen.domain import InputError, Tags
from playlistgen.learn.shaping import targets

from support.planted import kind


@pytest.fixture
def library(plant):
    random = np.random.default_rng(0)
    tags = [Tags(f"s{n}", random.uniform(120, 360), f"a{n % 23}", genre=f"g{n % 3}") for n in range(240)]
    library = plant(3, 80, tags)
    with library.batch():
        for song_id in library.song_ids():
            library.store.songs.set_measures(song_id, random.uniform(60, 180), -20)
    return library


@pytest.mark.parametrize("name", CURVES)
def test_a_shaped_playlist_follows_its_curve_and_fills_its_time(library, name):
    _, songs = shaped_playlist(library, Shape(CURVES[name], 60, "tempo", SongSource("-genre:g0")))
    durations = np.array([song.duration for song in songs])
    assert abs(durations.sum() - 3600) <= 60
    assert spearmanr([song.tempo for song in songs], targets(np.array(CURVES[name]), durations))[0] > 0.85
    assert len(set(songs)) == len(songs)
    assert "g0" not in {song.genre for song in songs}
    assert all(one.artist != other.artist for one, other in pairwise(songs))


def test_a_swapped_song_fits_its_place_and_does_not_come_back(library):
    shape, songs = shaped_playlist(library, Shape((0, 1), 60, "tempo"))
    playlist = Playlist.create(library, "Up", [song.id for song in songs], recipe=shape)
    others = [replace_in(playlist, 2) for _ in range(2)]
    assert len({*songs, *others}) == len(songs) + 2
    assert all(abs(other.tempo - songs[2].tempo) < 20 for other in others)


def test_a_measure_that_is_unknown_is_named(plant):
    with pytest.raises(InputError, match="tempo of these songs is not known"):
        shaped_playlist(plant(1, 5), Shape((0, 1), 10, "tempo"))


def test_finishing_keeps_to_the_kind(library):
    playlist = Playlist.create(library, "Some", [1, 4, 7])
    assert replace_in(playlist, 1).id not in (1, 4, 7)
    song_ids = topped_up(library, playlist.song_ids, Length(5))
    assert song_ids[:3] == playlist.song_ids
    assert [kind(song, 3) for song in library.songs_by_id(dict.fromkeys(song_ids))] == [0] * 8


def test_any_length_is_met_within_a_minute(library):
    @given(st.integers(8, 150))
    def check(minutes):
        song_ids = fitted(library, list(range(1, 60, 3)), Length(minutes=minutes))
        assert abs(library.total_duration(song_ids) - 60 * minutes) <= 60
        assert len(set(song_ids)) == len(song_ids)

    check()


def test_undo_takes_back_the_change_that_it_names(library):
    playlist = Playlist.create(library, "Some", [1, 2, 3])
    playlist.remove([1])
    removal = last_change_id(library)
    playlist.add([9])
    playlist.rename("Other")
    undo_change(library, removal)
    assert (playlist.name, playlist.song_ids) == ("Other", [1, 2, 3, 9])
