"""Temporary libraries for measuring, from music or from a table of ready-made features.

The listener's own is never touched.
"""

import csv
import logging
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from playlistgen.app.catalog.scaling import refit
from playlistgen.app.catalog.tag_vectors import describe_tags
from playlistgen.app.library.library import Library
from playlistgen.app.scanning.scan import ScanProgress
from playlistgen.audio.features.facets import ANALYSER, SOUND
from playlistgen.domain import Facet, Floats, InputError, NotFoundError, Song, Status, Tags, one_line, shown_path

ALBUM_SONGS = 12

LARGEST_TABLE_BYTES = 200 * 2**20
_NOT_FEATURES = {"filename", "length", "label", ""}


@dataclass(frozen=True)
class LabelledSongs:
    descriptors: Floats  # (songs, values), unscaled
    facets: Sequence[Facet]
    labels: Sequence[str]
    songs: Sequence[Song] = ()  # none for a table


def fill(library: Library, descriptors: Floats, facets: Sequence[Facet], tags: Sequence[Tags] = ()) -> None:
    """Adds a ready song for each descriptor, in order, with no file behind it."""
    store = library.store
    source = replace(SOUND, facets=tuple(facets))
    library.sources = [source]
    with store.transaction():
        folder = store.files.add_folder(library.data_folder / "no files", watched=False)
        first = sum(store.songs.count_by_status().values())
        for index, descriptor in enumerate(descriptors):
            name = f"{first + index:06}"
            file_id = store.files.save(None, folder.id, name, 0, 0, "")
            song_id = store.tags.save(
                None, file_id, folder.path / name, name, tags[index] if tags else Tags(name, 200.0)
            )
            store.descriptors.save(song_id, source, descriptor)
            store.songs.set_status(song_id, Status.READY, "", ANALYSER)
        if not store.descriptors.space():
            refit(store, [source], settled=True)


@contextmanager
def library_from_vectors(
    descriptors: Floats, facets: Sequence[Facet], tags: Sequence[Tags] = (), random_seed: int = 0
) -> Iterator[Library]:
    """Song ids count from 1, tags are hidden unless given, and the clock stands still."""
    with TemporaryDirectory(prefix="playlistgen-", ignore_cleanup_errors=True) as folder, Library(folder) as library:
        library.clock = lambda: 0.0
        library.random_seed = random_seed
        fill(library, descriptors, facets, tags)
        yield library


def forget_listening(library: Library) -> None:
    """So that the next simulated listener does not inherit the last one's record."""
    library.store.history.take_out(-math.inf, math.inf)


def hear_tags(library: Library) -> None:
    """Gives the songs of `fill` the facets that a scan makes from their tags."""
    store = library.store
    sources = {}
    with store.transaction():
        for song in library.songs():
            for source, descriptor in describe_tags(song).items():
                if descriptor is not None:
                    store.descriptors.save(song.id, source, descriptor)
                    sources[source.name] = source
        refit(store, [sources[name] for name in sorted(sources)], settled=True)


def analyse_folder(
    folder: Path, jobs: int | None, on_progress: Callable[[ScanProgress], None], model_folder: Path | None = None
) -> LabelledSongs:
    """The songs under `folder`, each labelled with the sub-folder it lies in."""
    if not folder.is_dir():
        raise NotFoundError(f"There is no folder or table at {shown_path(folder)}.")
    with (
        TemporaryDirectory(prefix="playlistgen-", ignore_cleanup_errors=True) as data,
        Library(data, model_folder) as library,
    ):
        if problem := library.new_scan([folder], jobs, on_progress).run().model_problem:
            logging.getLogger(__name__).warning(problem)
        catalog = library.catalog()
        songs = library.songs_by_id(catalog.ids[catalog.one_copy_each(np.flatnonzero(catalog.suggestable))])
        places = {song.id: song.path.relative_to(library.folders()[0]).parts for song in songs}
        labels = {id_: shown_path(parts[0]) for id_, parts in places.items() if len(parts) > 1}
        if len(set(labels.values())) < 2:
            raise InputError(f"{shown_path(folder)} needs at least two sub-folders with songs: they are the labels.")
        assert catalog.space
        # By sound alone. Tags would give the labels away.
        sources = [source for source in catalog.space.sources if not source.from_tags]
        descriptors = np.hstack([library.store.descriptors.read(labels, source)[1] for source in sources])
    facets = [facet for source in sources for facet in source.facets]
    return LabelledSongs(descriptors, facets, list(labels.values()), [s for s in songs if s.id in labels])


def blend(real: LabelledSongs, size: int) -> LabelledSongs:
    """A large collection made from a small one.

    Each album lies between two real songs and has the nearer one's label. Each of its songs departs from it as real
    songs differ.
    """
    random = np.random.default_rng(0)
    albums = np.arange(size) // ALBUM_SONGS
    first, second = random.integers(len(real.labels), size=(2, albums[-1] + 1))[:, albums]
    share = random.uniform(0, 0.5, (albums[-1] + 1, 1)).astype(np.float32)[albums]
    one, other = random.integers(len(real.labels), size=(2, size))
    values = real.descriptors
    vectors = values[first] + share * (values[second] - values[first]) + 0.3 * (values[one] - values[other])
    return LabelledSongs(vectors, real.facets, [real.labels[song] for song in first])


def _facet_of(column: str) -> str:
    """`mfcc3_mean` is one of "mfcc mean", and `rms_mean` and `rms_var` are "rms"."""
    if re.search(r"\d", column):
        return re.sub(r"[\d_]+", " ", column).strip() or "features"
    return re.sub(r"_(mean|var)$", "", column).replace("_", " ")


def _read_rows(path: Path) -> list[tuple[int, list[str]]]:
    name = shown_path(path)
    if path.stat().st_size > LARGEST_TABLE_BYTES:
        raise InputError(f"{name} is larger than the limit of {LARGEST_TABLE_BYTES // 2**20} MB.")
    try:
        lines = path.read_text("utf-8-sig").splitlines()
        header = next(
            (n for n, line in enumerate(lines) if re.search(r"(?i)(^|[,;\t])\W*label\W*($|[,;\t])", line)), None
        )
        if header is None:
            raise InputError(f"{name} has no column called “label”.")
        rows = csv.reader(lines[header:], delimiter=max(",;\t", key=lines[header].count), skipinitialspace=True)
        return [(header + rows.line_num, [cell.strip() for cell in row]) for row in rows if "".join(row).strip()]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{name} is not a CSV file in UTF-8: {error}") from error


def read_table(path: Path) -> LabelledSongs:
    """Rows with the same features are kept once."""
    (_, header), *rows = _read_rows(path)
    header = [name.lower() for name in header]
    columns = sorted((_facet_of(name), place) for place, name in enumerate(header) if name not in _NOT_FEATURES)
    label_of: dict[tuple[float, ...], str] = {}
    for line, row in rows:
        row = row + [""] * (len(header) - len(row))
        where = f"{shown_path(path)}, line {line}"
        if any(row[len(header) :]) or not row[header.index("label")]:
            raise InputError(f"{where}: the row has no label, or more cells than the header.")
        values = []
        for _, place in columns:
            try:
                values.append(float(row[place]))
            except ValueError:
                values.append(math.nan)
            if not abs(values[-1]) < 1e30:
                raise InputError(
                    f"{where}: “{one_line(row[place])}” under {one_line(header[place])} is not a number like 1.5."
                )
        label_of.setdefault(tuple(values), one_line(row[header.index("label")]).lower())
    if not columns or len(set(label_of.values())) < 2:
        raise InputError(f"{shown_path(path)} needs numeric columns, and rows with at least two labels.")
    facets = [Facet(name, len(list(group))) for name, group in groupby(name for name, _ in columns)]
    return LabelledSongs(np.array(list(label_of), np.float32), facets, list(label_of.values()))
