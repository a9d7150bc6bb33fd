from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from playlistgen import SongMap
from playlistgen.app.catalog.scaling import refit
from playlistgen.app.catalog.tag_vectors import describe_tags, save_tag_vectors
from playlistgen.audio.features.facets import ARTIST, ERA, GENRE
from playlistgen.domain import Song, Status, Tags
from playlistgen.learn.map.som import best_cells


def vector(source, **tags):
    fields = {"artist": "", "album": "", "duration": 1.0, "status": Status.READY} | tags
    return describe_tags(Song(1, Path("a"), "A", **fields))[source]


@pytest.mark.parametrize(
    ("source", "spellings"),
    [
        (GENRE, ["Hip-Hop", "hip hop", "HIPHOP", "Rap", "Hip-Hop/Rap"]),
        (GENRE, ["R&B", "RnB", "R 'n' B", "Rhythm and Blues"]),
        (GENRE, ["Rock; Pop", "pop/rock", "Pop, Rock"]),
        (GENRE, ["Électronique", "Electronica", "electronic"]),
        (ARTIST, ["The Beatles", "beatles", "Beatles, The"]),
        (ARTIST, ["Ann feat. Bo", "Ann (ft. Bo)", "Bo; Ann"]),
    ],
)
def test_spellings_count_as_one(source, spellings):
    first, *others = (vector(source, **{source.name: text}) for text in spellings)
    assert all(np.array_equal(first, other) for other in others)
    assert np.linalg.norm(first - vector(source, **{source.name: "Something else"})) > 1


def test_placeholders_are_missing_tags_and_near_years_are_near():
    assert vector(ARTIST, artist="Unknown Artist") is vector(GENRE, genre="Other") is vector(ERA, year=1) is None
    distances = [np.linalg.norm(vector(ERA, year=1960) - vector(ERA, year=year)) for year in range(1960, 2030)]
    assert distances[:35] == sorted(distances[:35])
    assert min(distances[35:]) > distances[20]


@pytest.fixture
def tagged(plant):
    """Three genres that cut across four kinds of sound. Every seventh song has no genre."""
    tags = [Tags(f"{n:03}", 200, genre="" if n % 7 == 6 else f"Genre {n // 4 % 3}") for n in range(240)]
    library = plant(4, 60, tags)
    with library.batch():
        for song_id in range(1, 241):
            save_tag_vectors(library.store, [song_id])
        refit(library.store, [GENRE], settled=True)
    return library


def test_sound_leads_and_a_missing_tag_is_neither_near_nor_far(tagged):
    song = tagged.song(1)
    assert all((near.id - 1) % 4 == 0 for near in tagged.similar(song, 20))
    catalog = tagged.catalog()
    metric = catalog.metric_with(catalog.metric.vectors, {"Tone": [0], "Texture": [0], "Rhythm": [0], "Genre": [1]})
    same, missing, other = metric.between(np.array([0]), np.array([1, 6, 4]))[0]
    assert same + 0.1 < missing < other - 0.1


def test_a_genre_comes_to_lead_when_moves_call_for_it(tagged):
    song_map = SongMap(tagged)
    songs = {genre: tagged.songs(f'genre:"genre {genre}"') for genre in range(3)}
    assert min(song_map.weights(), key=song_map.weights().get) == "Genre"
    for own in songs.values():
        song_map.move_to_new_cell(own[0])
        for song in own[1:8]:
            song_map.move(song, song_map.cell_of(own[0]))
    assert max(song_map.weights(), key=song_map.weights().get) == "Genre"


def test_a_cell_is_chosen_by_the_values_that_a_song_has():
    prototypes = np.array([[1.0, 5.0], [2.0, 0.1]], np.float32)
    assert best_cells(np.array([[1, 0], [1, 0.1]], np.float32), prototypes, np.ones(2, np.float32)).tolist() == [0, 1]


def test_moving_untagged_songs_teaches_nothing_about_tags(tagged):
    song_map = SongMap(tagged)
    before = song_map.weights()["Genre"]
    for song_id in (7, 14, 21, 28):
        song_map.move(tagged.song(song_id), song_map.cell_of(tagged.song(song_id + 1)))
    assert song_map.weights()["Genre"] == pytest.approx(before, abs=0.01)


def test_shelves_see_the_same_distances_between_untagged_songs(tagged):
    catalog = tagged.catalog()
    metric = catalog.metric_with(catalog.metric.vectors, {"Tone": [1], "Texture": [0], "Rhythm": [0], "Genre": [3]})
    rows = np.arange(6, 240, 7)
    assert pdist(metric.stretched(rows), "sqeuclidean").mean() == pytest.approx(
        metric.between(rows, rows)[np.triu_indices(len(rows), 1)].mean(), rel=0.03
    )
