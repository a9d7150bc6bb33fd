import shutil

import numpy as np
import pytest

from playlistgen import Library, Shelves, SongMap, Station
from playlistgen.app.catalog import vectors as packing
from playlistgen.evaluation.libraries import fill

from support import planted
from support.planted import kind


@pytest.fixture
def library(plant, monkeypatch):
    monkeypatch.setattr(packing, "_WORTH_SAVING", 100)
    return plant(4, 50)


def test_a_library_works_from_its_mapped_file(library):
    assert isinstance(library.catalog().metric.vectors.codes.base.base, np.memmap)
    seed, other = library.song(1), library.song(2)
    picks = [*Station.create(library, "Test", [seed]).upcoming(5), *library.similar(seed, 5)]
    assert {kind(song, 4) for song in picks} == {0}
    song_map = SongMap(library)
    assert {kind(song, 4) for song in song_map.songs_in(song_map.cell_of(seed))} == {0}
    song_map.move_to_new_cell(library.song(3))
    shelves = Shelves(library)
    shelves.put(library.similar(seed, 5), "One")
    shelves.put(library.similar(other, 5), "Other")
    assert (shelves.suggest(seed), shelves.suggest(other)) == ("One", "Other")
    assert song_map.regions()[song_map.cells()[song_map.cell_of(other)]] == "Other"


@pytest.mark.parametrize("mishap", ["none", "cut short", "removal"])
def test_the_file_of_vectors_never_changes_an_answer(library, mishap):
    library.catalog()
    fill(library, planted.clusters(2, 5, seed=1), planted.FACETS)
    assert len(library.catalog().ids) == 210
    (file,) = library.data_folder.glob("vectors/*")
    before = library.catalog().metric.vectors[:]
    library.close()
    if mishap == "cut short":
        file.write_bytes(file.read_bytes()[:3000])
    with Library(library.data_folder) as reopened:
        if mishap == "removal":
            reopened.store.recordings.forget([7])
            before = np.delete(before, 6, axis=0)
        with_file = reopened.catalog().metric.vectors[:]
    shutil.rmtree(file.parent)
    with Library(library.data_folder) as reopened:
        np.testing.assert_array_equal(with_file, reopened.catalog().metric.vectors[:])
    np.testing.assert_array_equal(with_file, before)
