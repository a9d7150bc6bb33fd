"""A large library, blended from real descriptors, with the tags and the history that a real one has.

Usage: python benchmarks/large.py FOLDER SONGS LIBRARY     (makes one, for the other benchmarks to copy)
"""

import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from playlistgen import Library, SongMap
from playlistgen.app.catalog.scaling import refit
from playlistgen.app.catalog.tag_vectors import describe_tags
from playlistgen.audio.features.facets import ANALYSER, SOUND, STYLE
from playlistgen.domain import Ending, Label, Listen, Status, Tags
from playlistgen.evaluation.libraries import ALBUM_SONGS, analyse_folder, blend
from playlistgen.learn.similarity.metric import squared_distances
from playlistgen.store import MY_MIX_ID

YEARS, SONGS_A_DAY, SHELVES, FILED_EACH, PINS = 5, 40, 30, 20, 200
WORDS, ALBUMS_AN_ARTIST = 100_000, 4
SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvwyz" for vowel in "aeiou"]


class Names:
    """Made-up words, a few of which are very common, as real ones are."""

    def __init__(self, random):
        lengths = np.minimum(1 + np.log10(np.arange(WORDS) + 1).astype(int), 4)
        self._words = ["".join(SYLLABLES[n] for n in random.integers(len(SYLLABLES), size=size)) for size in lengths]
        self._random = random

    def __call__(self, fewest, most):
        ranks = WORDS ** self._random.random(self._random.integers(fewest, most + 1))
        return " ".join(self._words[int(rank) - 1] for rank in ranks).title()


def add_songs(library, real, size, random):
    """Returns the real song that each is most like."""
    data = blend(replace(real, labels=real.songs), size)
    store = library.store
    name = Names(random)
    artists = [name(2, 2) for _ in range(size // ALBUM_SONGS // ALBUMS_AN_ARTIST + 1)]
    root = store.files.add_folder(library.data_folder / "no files", watched=False)
    for number, (model, descriptor) in enumerate(zip(data.labels, data.descriptors, strict=True)):
        album_number, track = divmod(number, ALBUM_SONGS)
        if not track:
            artist = artists[album_number // ALBUMS_AN_ARTIST]
            album = Tags("", 0, artist, name(1, 4), artist, genre=model.genre, year=int(random.integers(1955, 2026)))
            tag_vectors = {source: vector for source, vector in describe_tags(album).items() if vector is not None}
        rating = int(random.integers(1, 6)) if random.random() < 0.1 else None
        tags = replace(album, title=name(1, 5), duration=random.uniform(120, 420), track=track + 1, rating=rating)
        path = f"{artist}/{album.album} ({album_number})/{tags.track:02} {tags.title}.flac"
        song_id = store.tags.save(None, store.files.save(None, root.id, path, 0, 0, ""), root.path / path, path, tags)
        vectors = {SOUND: descriptor[: SOUND.size], STYLE: descriptor[SOUND.size :], **tag_vectors}
        for source, vector in vectors.items():
            store.descriptors.save(song_id, source, vector)
        store.songs.set_heard(song_id, model.heard.split(), model.energy)
        store.songs.set_measures(song_id, model.tempo and model.tempo + random.normal(), random.normal(-18, 4))
        store.songs.set_status(song_id, Status.READY, "", ANALYSER)
    refit(store, library.sources, settled=True)
    return data.labels


def add_listens(library, models, random):
    """Each evening is for one genre, and one song in five is skipped."""
    genres = np.array([model.genre for model in models])
    pools = [np.flatnonzero(genres == genre) + 1 for genre, _ in Counter(genres.tolist()).most_common(3)]
    for day in range(365 * YEARS, 0, -1):
        pool = pools[random.integers(len(pools))]
        for turn in range(SONGS_A_DAY):
            at = time.time() - 86_400 * day + 200 * turn
            if random.random() < 0.8:
                listen = Listen(0, int(random.choice(pool)), at, Ending.FINISHED, 200, 200, Label.PLAYED, 0)
            else:
                listen = Listen(0, int(random.integers(len(models))) + 1, at, Ending.NEXT, 9, 200, Label.SKIPPED, 0)
            library.store.listens.add(MY_MIX_ID, listen)


def add_pins_and_shelves(library, models, random):
    """Pins go to one of the five nearest cells. Each shelf is for what resembles one real artist."""
    song_map = SongMap(library)

    snapshot = song_map.require_snapshot()
    indices, prototypes = snapshot.layout.unshelved_prototypes()
    metric = snapshot.catalog.metric
    for row in random.choice(len(models), PINS, replace=False):
        nearest = squared_distances(metric.vectors[[row]], prototypes, metric.weights)[0].argsort()
        song_map.move(library.song(int(row) + 1), snapshot.cells[indices[nearest[random.integers(5)]]].number)
    paths = [(model.path.parent.name, model.artist.replace("/", " ") or model.title) for model in models]
    tops = len({top for top, _ in paths})
    filed = {
        path: (1 + random.permutation([n for n, own in enumerate(paths) if own == path])[:FILED_EACH]).tolist()
        for path, _ in Counter(paths).most_common(SHELVES - tops)
    }
    song_map.shelves.file(filed)
    song_map.snapshot()


def make_library(folder, music_folder, size):
    random = np.random.default_rng(0)
    real = analyse_folder(Path(music_folder), None, lambda _: None)
    with Library(folder) as library:
        with library.batch():
            models = add_songs(library, real, size, random)
            add_listens(library, models, random)
        add_pins_and_shelves(library, models, random)
        library.index.refresh()


if __name__ == "__main__":
    make_library(sys.argv[3], sys.argv[1], int(sys.argv[2]))
