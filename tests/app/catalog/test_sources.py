"""Vectors from several sources, and what is kept when one is added or gets a new version."""

from pathlib import Path

import numpy as np
import pytest

from playlistgen import Shelves, SongMap, Station
from playlistgen.app.catalog.scaling import refit_if_due
from playlistgen.domain import Facet, FeatureSource, Tags
from playlistgen.evaluation.libraries import fill, library_from_vectors
from playlistgen.store import GroupChange, Weights

from support import planted
from support.planted import kind

STYLE = FeatureSource("style", 1, (Facet("Style", 5),))


def add_source(library, song_ids, source=STYLE):
    for song_id in song_ids:
        library.store.descriptors.save(song_id, source, np.random.default_rng(song_id).normal(size=source.size))
    library.sources = [*library.sources, source]
    refit_if_due(library.store, library.sources, scan_finished=True)


def test_a_new_facet_keeps_the_weights_pins_and_undo_of_the_map_and_a_stations_own_weights(plant):
    library = plant(4, 30, noise=1.5)
    song_map, station = SongMap(library), Station.my_mix(library)
    for song in library.songs()[:6]:
        song_map.move_out(song)
    station.keep_own_weights(True)
    weights, pins = song_map.weights(), {song: song_map.cell_of(song) for song in song_map.pins()}
    own = station.picker().taste.metric.weights
    assert max(weights.values()) > 1.05
    add_source(library, range(1, 121))
    assert song_map.weights() == weights | {"Style": 1}
    assert {song: song_map.cell_of(song) for song in song_map.pins()} == pins
    assert station.picker().taste.metric.weights.tolist() == [*own, 1, 1, 1, 1, 1]
    assert song_map.undo()
    assert len(song_map.pins()) == 5


def test_a_source_is_switched_on_only_when_the_scan_is_over(plant):
    library = plant(2, 10)
    library.store.descriptors.save(1, STYLE, np.ones(5))
    refit_if_due(library.store, [*library.sources, STYLE], scan_finished=False)
    assert library.catalog().facets == planted.FACETS


def test_a_song_that_lacks_a_source_is_neither_near_nor_far_in_it(plant):
    library = plant(1, 400)
    add_source(library, range(1, 301))
    catalog = library.catalog()
    only_style = {facet.name: [0.0] for facet in planted.FACETS}
    distances = library.own_metrics.metric(catalog, only_style).to_all(np.arange(400))
    usual = distances[:300, :300].mean()
    assert catalog.has_source.sum(axis=0).tolist() == [400, 300]
    assert distances[300:, :300].mean() == pytest.approx(usual, rel=0.06)
    assert distances[300, 301] == pytest.approx(usual, rel=0.06)


def test_a_facet_of_weight_0_has_no_effect():
    vectors, answers = planted.clusters(4, 20, noise=1.5), []
    for seed in (1, 2):
        vectors[:, :6] = np.random.default_rng(seed).standard_cauchy((80, 6))
        with library_from_vectors(vectors, planted.FACETS) as library:
            songs, shelves = library.songs(), Shelves(library)
            shelves.boldness = 1
            shelves.put(songs[:12:4], "A")
            shelves.put(songs[1:13:4], "B")
            library.store.similarity.push(Weights({"Tone": [0.0], "Texture": [2.0]}, {}), GroupChange())
            picks = Station.create(library, "A", songs[:1]).upcoming(20)
            lists = [[song.id for song in found] for found in (library.similar(songs[0], 20), picks)]
            answers.append((lists, [shelves.suggest(song) for song in songs]))
    assert answers[0] == answers[1]


def test_a_catalog_never_changes_once_it_is_handed_out(plant):
    library = plant(2, 10)
    catalog = library.catalog()
    before = catalog.metric.vectors[:]
    library.store.descriptors.save(1, library.sources[0], np.zeros(24))
    fill(library, planted.clusters(1, 2), planted.FACETS)
    assert (library.catalog().metric.vectors[0] != before[0]).any()
    assert (catalog.metric.vectors[1:] == before[1:]).all()


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("new_songs", [0, 2])
def test_offline_songs_keep_everything_through_a_new_version_and_catch_up(plant, new_songs, rebuild):
    library = plant(4, 30)
    song_map, store, song = SongMap(library), library.store, library.song
    song_map.move(song(2), song_map.cell_of(song(3)))
    song_map.move(song(5), song_map.cell_of(song(4)))
    for name, inside in (("Pinned there", 3), ("Only named", 6)):
        song_map.rename_region(song_map.cells()[song_map.cell_of(song(inside))], name)
    weights = song_map.weights()
    newer = FeatureSource("sound", 3, (*planted.FACETS[:2], Facet("Rhythm", 9)))

    def analyse(song_ids):
        for song_id in song_ids:
            store.descriptors.save(song_id, newer, [*planted.clusters(4, 31, seed=7)[song_id - 1], song_id % 4])
        refit_if_due(store, [newer], scan_finished=True)

    def assert_all_is_kept():
        assert {pinned.id for pinned in song_map.pins()} == {2, 5}
        assert {"Pinned there", "Only named"} <= set(song_map.regions().values())
        assert song_map.weights() == pytest.approx(weights)

    away = [id_ for id_ in range(1, 121) if id_ % 4 != 1]
    store.files.set_online(store.files.of_songs(away), False)
    for number in range(new_songs):
        file_id = store.files.save(None, store.files.folders()[0].id, f"new {number}", 0, 0, "")
        store.tags.save(None, file_id, Path("new"), "new", Tags("New", 200))
    analyse([*range(1, 121, 4), *range(121, 121 + new_songs)])
    assert (library.catalog().space.sources == [newer]) == bool(new_songs)  # without new songs it can wait
    if rebuild:
        song_map.rebuild()
    assert_all_is_kept()

    store.files.set_online(store.files.of_songs(away), True)
    assert {id_ for id_, _ in store.songs.to_analyse([newer], 0)} >= set(away)
    analyse(away)
    assert library.catalog().space.sources == [newer]
    assert_all_is_kept()
    assert song_map.cell_of(song(2)) == song_map.cell_of(song(3))
    named = [cell for cell, region in song_map.cells().items() if song_map.regions().get(region) == "Only named"]
    assert 1 in {kind(inside, 4) for cell in named for inside in song_map.songs_in(cell)}


def test_a_move_keeps_what_songs_taught_that_wait_for_their_new_analysis(plant):
    library = plant(4, 30)
    song_map, store, song = SongMap(library), library.store, library.song
    song_map.move(song(2), song_map.cell_of(song(3)))
    weights = song_map.weights()
    newer = FeatureSource("sound", 3, planted.FACETS)
    for song_id in range(3, 121):
        store.descriptors.save(song_id, newer, planted.clusters(4, 31, seed=7)[song_id - 1])
    refit_if_due(store, [newer], scan_finished=True)
    song_map.move(song(5), song_map.cell_of(song(5)))
    assert song_map.weights() == pytest.approx(weights, abs=0.05)
    assert weights != pytest.approx(dict.fromkeys(weights, 1), abs=0.05)
