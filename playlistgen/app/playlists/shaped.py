"""Playlists that follow a curve of energy or tempo. Nothing is stored."""

from collections.abc import Sequence

import msgspec
import numpy as np

from playlistgen.app.catalog import Catalog
from playlistgen.app.library import Library
from playlistgen.app.playlists.recipes import Shape
from playlistgen.app.shelves import Shelves
from playlistgen.app.stations import Station
from playlistgen.domain import Floats, InputError, Ints, Song
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.shaping import Candidates, follow_curve
from playlistgen.learn.similarity import Metric

LONGEST_MINUTES = 1440
_MOST_CANDIDATES = 1500
_MOST_SONGS = 1000
# A station offers its best quarter, or more if that leaves too little choice for each place.
_STATION_SHARE, _CHOICES_A_PLACE = 0.25, 4
_SCALE_STEPS = 21


def _source_rows(library: Library, shape: Shape) -> tuple[Catalog, Ints]:
    """The likeliest to be wanted first."""
    source = shape.source
    if not source.station:
        catalog = library.catalog()
        usable = catalog.suggestable & library.scope(catalog, source.search)
        if source.shelf:
            usable &= catalog.mask(song.id for song in Shelves(library).songs_on(source.shelf, suggested=True))
        rows = np.flatnonzero(usable)
        return catalog, rows[np.argsort(stable_random(catalog.ids[rows], library.random_seed))]
    picker = Station.open(library, source.station).lasting_picker()
    catalog = picker.catalog
    usable = catalog.suggestable & picker.scope & library.scope(catalog, source.search)
    rows = np.flatnonzero(usable & ~catalog.copies(picker.taste.disliked_ids))
    places = 60 * shape.minutes / max(1.0, float(np.median(catalog.durations[rows]))) if len(rows) else 0
    share = _STATION_SHARE if picker.taste.trained else 1
    return catalog, rows[
        smallest(-picker.taste.scores[rows], int(max(share * len(rows), _CHOICES_A_PLACE * places)) + 1)
    ]


def levels_of(shape: Shape, songs: Sequence[Song]) -> Floats:
    """Where songs lie on the shape's scale. One that lacks the measure has NaN."""
    values = [getattr(song, shape.measure) or np.nan for song in songs]
    steps = np.linspace(0, 1, len(shape.scale))
    scale = np.array(shape.scale)
    # Songs with one value lie in the middle of the steps that they fill.
    return np.asarray((np.interp(values, scale - 1e-6, steps) + np.interp(values, scale + 1e-6, steps)) / 2, np.float32)


def candidates(catalog: Catalog, songs: Sequence[Song], levels: Floats, reluctance: Floats) -> Candidates:
    rows = catalog.rows(song.id for song in songs)
    metric = Metric(catalog.metric.vectors.take(rows), catalog.metric.weights, catalog.metric.unknown[rows])
    return Candidates(
        metric, np.arange(len(rows)), levels, catalog.durations[rows], catalog.keys.artist[rows], reluctance
    )


def source_songs(library: Library, shape: Shape) -> tuple[Catalog, list[Song]]:
    """Those of the source that have the shape's measure, the likeliest to be wanted first."""
    catalog, rows = _source_rows(library, shape)
    songs = library.songs_by_id(catalog.ids[catalog.one_copy_each(rows)[:_MOST_CANDIDATES]])
    if not songs:
        raise InputError(
            library.why_unheard(shape.source.search) or "No song is left for this playlist. Try a wider search."
        )
    if not (measured := [song for song in songs if getattr(song, shape.measure)]):
        cause = library.why_unheard("energy:1-") if shape.measure == "energy" else "None has a steady beat."
        raise InputError(f"The {shape.measure} of these songs is not known. {cause}".strip())
    return catalog, measured


def shaped_playlist(library: Library, shape: Shape, variation: int = 0) -> tuple[Shape, list[Song]]:
    """The shape with its scale, and the songs. Another `variation` gives others."""
    if not 0 < shape.minutes <= LONGEST_MINUTES:
        raise InputError(f"A shaped playlist can be at most {LONGEST_MINUTES:,} minutes long.")
    catalog, songs = source_songs(library, shape)
    values = [getattr(song, shape.measure) for song in songs]
    shape = msgspec.structs.replace(shape, scale=tuple(np.quantile(values, np.linspace(0, 1, _SCALE_STEPS)).tolist()))
    reluctance = stable_random(np.array([song.id for song in songs]), variation)
    if shape.source.station:
        reluctance += np.linspace(0, 1, len(songs), dtype=np.float32)
    pool = candidates(catalog, songs, levels_of(shape, songs), reluctance)
    seconds = min(60 * shape.minutes, _MOST_SONGS * float(np.median(pool.durations)))
    return shape, [songs[place] for place in follow_curve(pool, np.array(shape.curve, np.float32), seconds)]
