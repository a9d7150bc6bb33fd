from itertools import pairwise

import numpy as np
import pytest

from playlistgen import PlaylistgenError, SongMap, Station
from playlistgen.app.playlists.generate import (
    Length,
    plan_journey,
    playlist_from_cell,
    playlist_from_seeds,
    playlist_from_station,
)
from playlistgen.domain import Tags
from playlistgen.evaluation.libraries import library_from_vectors

from support.planted import FACETS, kind


@pytest.fixture
def library(plant):
    return plant(3, 40, [Tags(str(i), 100 + 7 * (i % 30), year=1960 + i % 20) for i in range(120)])


def makers(library):
    seed = library.song(1)
    station, song_map = Station.create(library, "S", [seed]), SongMap(library)
    return [
        lambda *asked: playlist_from_seeds(library, [seed], *asked),
        lambda *asked: playlist_from_station(station, *asked),
        lambda *asked: playlist_from_cell(song_map, song_map.cell_of(seed), *asked),
    ]


def test_each_source_gives_its_kind_by_count_minutes_and_search(library):
    library.rest(banned := library.song(4), for_ever=True)
    for make in makers(library):
        songs = make(Length(30))
        assert (len(set(songs)), {kind(song, 3) for song in songs}) == (30, {0})
        assert banned not in songs
        assert sum(song.duration for song in make(Length(minutes=60))) == pytest.approx(3600, abs=155)
        assert {song.year for song in make(Length(10), "year:1965-1966")} == {1965, 1966}
        assert len(make(Length(500))) == 119
        with pytest.raises(PlaylistgenError, match="wider search"):
            make(Length(5), "year:1800")


def test_neighbours_flow(library):
    songs = playlist_from_seeds(library, library.songs_by_id([1, 2, 3]), Length(45))
    assert sum(kind(a, 3) != kind(b, 3) for a, b in pairwise(songs)) == 2


def test_a_journey_follows_the_songs_between_its_ends():
    random = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) @ random.normal(size=(2, 24))
    with library_from_vectors((ring + random.normal(0, 0.01, ring.shape)).astype(np.float32), FACETS) as library:
        start, goal = library.songs_by_id([1, 81])
        steps = np.diff([song.id for song in plan_journey(library, start, goal, Length(9))])
        assert (len(steps), steps.sum()) == (8, 80)
        assert 4 < steps.min() <= steps.max() < 18
        assert len(plan_journey(library, start, goal, Length(minutes=40))) == 12
        with pytest.raises(PlaylistgenError, match="two different songs"):
            plan_journey(library, start, start, Length(5))
        with pytest.raises(PlaylistgenError, match="from 2 to 200"):
            plan_journey(library, start, goal, Length(201))


def test_a_journey_in_three_songs_uses_what_there_is(plant):
    library = plant(3, 1)
    first, middle, last = library.songs()
    assert plan_journey(library, first, last, Length(10)) == [first, middle, last]


def test_a_station_with_many_seeds_gives_mostly_other_songs(library):
    station = Station.create(library, "Imported", seeds := library.songs_by_id(range(1, 60, 3)))
    assert len(set(playlist_from_station(station, Length(10))) - set(seeds)) == 7


def test_a_journey_takes_even_steps_through_a_thin_stretch_and_spaces_artists_out():
    random = np.random.default_rng(0)
    along = np.concatenate([np.linspace(0, 0.1, 100), np.linspace(0.1, 1, 60)])  # a crowd around the start
    along = np.append(along, 1 + along[:-1] * 3)  # the rest of the ring, so that scaling keeps its shape
    ring = np.column_stack([np.cos(along * np.pi / 2), np.sin(along * np.pi / 2)])
    vectors = ring @ random.normal(size=(2, 24)) + random.normal(0, 0.02, (len(ring), 24))
    tags = [Tags(str(n), 200, f"Artist {n % 5}") for n in range(len(ring))]
    with library_from_vectors(vectors.astype(np.float32), FACETS, tags) as library:
        songs = plan_journey(library, *library.songs_by_id([1, 160]), Length(10))
    assert np.diff(along[[song.id - 1 for song in songs]]).max() < 0.2
    assert all(len({song.artist for song in songs[first : first + 3]}) == 3 for first in range(8))
