"""Making a playlist of a given length, or one that follows a curve of energy or tempo. Nothing is stored."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from playlistgen.app.catalog.snapshot import Catalog
from playlistgen.app.library.library import Library
from playlistgen.app.map.song_map import SongMap
from playlistgen.app.playlists.recipes import Shape
from playlistgen.app.shelves.shelves import Shelves
from playlistgen.app.stations.evidence import Evidence
from playlistgen.app.stations.picker import Picker
from playlistgen.app.stations.station import Station
from playlistgen.app.stations.training import learn_lasting_taste
from playlistgen.app.wishes.answer import WishAnswer, ask
from playlistgen.domain import Floats, InputError, Ints, Mask, Song
from playlistgen.learn.sampling import ranks_within, smallest, stable_random
from playlistgen.learn.shaping import Candidates, follow_curve
from playlistgen.learn.similarity.metric import Metric
from playlistgen.learn.similarity.paths import journey_stops

DEFAULT_COUNT = 25
MOST_SONGS = 10_000
LONGEST_JOURNEY = 200
_JOURNEY_TRIES = 6
_SEEDS_OF_A_STATION = 3

LONGEST_MINUTES = 1440
_MOST_CANDIDATES = 1500
_MOST_SHAPED_SONGS = 1000
# A station offers its best quarter, or more if that leaves too little choice for each place.
_STATION_SHARE, _CHOICES_A_PLACE = 0.25, 4
_SCALE_STEPS = 21
_MOST_OF_AN_ARTIST = 0.2  # of a playlist from words, while others fit
_SLOWEST_PACE = 95  # steps a minute; the fastest is twice that
_CALM_COST = 6.0  # for a run. Doubled, a ballad is as fast as anything


@dataclass(frozen=True)
class Length:
    """A number of songs, or of minutes."""

    count: int | None = None
    minutes: float | None = None

    def enough(self, durations: Sequence[float]) -> int:
        """How many of these songs are enough for the length, whichever are taken."""
        return self.fit(sorted(durations)) + (self.minutes is not None)

    def fit(self, durations: Sequence[float]) -> int:
        """How many of these songs, taken in order, come closest."""
        if self.minutes is None or not len(durations):
            return min(len(durations), self.count or DEFAULT_COUNT)
        return min(MOST_SONGS, int(np.abs(np.cumsum(durations) - self.minutes * 60).argmin()) + 1)


def _rows_of(library: Library, catalog: Catalog, songs: Sequence[Song]) -> Ints:
    songs = [library.song(song.id) for song in songs]
    for song in songs:
        if not catalog.teachable[catalog.rows([song.id])].any():
            cause = song.reason or ("it is kept out" if song.status == "ready" else "it is not analysed yet")
            raise InputError(f"“{song.title}” cannot shape a playlist: {cause}.")
    return catalog.rows(song.id for song in songs)


def _flowing(library: Library, catalog: Catalog, metric: Metric, best_first: Ints, length: Length) -> list[Song]:
    rows = catalog.one_copy_each(best_first)
    rows = rows[: length.fit(catalog.durations[rows].tolist())]
    if not len(rows):
        raise InputError("No song is left for this playlist. Try a wider search.")
    return library.songs_by_id(catalog.ids[catalog.flowing(rows, metric)])


def _played_by(library: Library, picker: Picker, length: Length, most_seeds: int = MOST_SONGS) -> list[Song]:
    catalog = picker.catalog
    usable = picker.scope & picker.catalog.suggestable
    seeds = catalog.rows(id_ for id_ in picker.seed_ids if id_ not in picker.taste.disliked_ids)
    picks = replace(picker, scope=usable).picks(length.enough(catalog.durations[usable].tolist()))
    seeds = seeds[usable[seeds]]
    rows = np.concatenate([seeds[:most_seeds], catalog.rows(pick.song_id for pick in picks), seeds[most_seeds:]])
    return _flowing(library, catalog, picker.taste.metric, rows, length)


def _within(library: Library, catalog: Catalog, songs: Mask, length: Length, search: str, words: str) -> Mask:
    """Those that match the search and fit the wish, or enough of the nearest to choose from."""
    songs = songs & library.scope(catalog, search)
    if not words.strip():
        return songs
    usable = songs & catalog.suggestable
    answer = ask(library, words, catalog=catalog)
    return answer.narrowed(usable, usable, length.enough(catalog.durations[usable].tolist()))


def playlist_from_seeds(
    library: Library, seeds: Sequence[Song], length: Length, search: str = "", words: str = ""
) -> list[Song]:
    """The seeds that match the search, and what a station would play from them."""
    catalog = library.catalog()
    seed = library.random_seed
    seed_ids = list(dict.fromkeys(catalog.ids[_rows_of(library, catalog, seeds)].tolist()))
    taste = learn_lasting_taste(
        catalog, catalog.metric, Evidence(dict.fromkeys(seed_ids, 0.0)), 0.0, seed, library.parameters
    )
    scope = _within(library, catalog, catalog.suggestable, length, search, words)
    picker = Picker(taste, library.record(catalog).out_of_sitting(), scope, seed_ids, seed)
    return _played_by(library, picker, length)


def playlist_from_station(station: Station, length: Length, search: str = "", words: str = "") -> list[Song]:
    """Its best songs, whether or not it has played them lately."""
    picker = station.lasting_picker()
    library = station.library
    scope = _within(library, picker.catalog, picker.scope, length, search, words)
    afresh = replace(
        picker, record=picker.record.out_of_sitting(), scope=scope, heard_ids=[], sitting_length=0, adventure=0.0
    )
    return _played_by(library, afresh, length, _SEEDS_OF_A_STATION)


def playlist_from_words(library: Library, words: str, length: Length | None, search: str = "") -> list[Song]:
    """The songs that fit best, with no artist filling it. Without a length it takes the wish's, or the usual one."""
    answer = ask(library, words)
    catalog = answer.catalog
    length = length or Length(min(answer.wish.songs, MOST_SONGS) or None, answer.wish.minutes or None)
    usable = catalog.suggestable & library.scope(catalog, search)
    count = length.enough(catalog.durations[usable & answer.allowed].tolist())
    rows = answer.best_rows(usable, count)[: _CHOICES_A_PLACE * count]
    artists = catalog.keys.artist[rows]
    repeats = ranks_within(artists, np.arange(len(rows), dtype=np.float32))
    is_surplus = (artists >= 0) & (repeats >= max(2, _MOST_OF_AN_ARTIST * count))
    return _flowing(library, catalog, catalog.metric, rows[np.argsort(is_surplus, kind="stable")], length)


def playlist_from_cell(
    song_map: SongMap, cell: int, length: Length | None, search: str = "", words: str = ""
) -> list[Song]:
    """The cell's songs, or with a length its most typical ones, made up with the nearest from outside."""
    snapshot = song_map.require_snapshot()
    catalog = snapshot.catalog
    index = snapshot.index(cell)
    usable = _within(song_map.library, catalog, catalog.suggestable, length or Length(), search, words)
    rows = snapshot.members(index)
    if length:
        distances = catalog.metric.from_point(snapshot.middle(index))
        rows = np.append(rows, smallest(distances, len(distances)))
    return _flowing(song_map.library, catalog, catalog.metric, rows[usable[rows]], length or Length(MOST_SONGS))


def plan_journey(library: Library, start: Song, goal: Song, length: Length, search: str = "") -> list[Song]:
    """From one song to the other in small steps. The length includes both."""
    catalog = library.catalog()
    first, last = _rows_of(library, catalog, [start, goal]).tolist()
    if catalog.keys.recording[first] == catalog.keys.recording[last]:
        raise InputError("A journey needs two different songs.")
    usable = library.scope(catalog, search) & catalog.suggestable & ~catalog.copies([start.id, goal.id])
    candidates = catalog.one_copy_each(np.flatnonzero(usable))

    def route(count: int) -> Ints:
        if not 2 <= count <= LONGEST_JOURNEY:
            raise InputError(f"A journey has from 2 to {LONGEST_JOURNEY} songs, and this one would have {count:,}.")
        kin = catalog.keys.artist, catalog.keys.album
        return np.concatenate([[first], journey_stops(catalog.metric, first, last, candidates, count - 2, kin), [last]])

    if length.minutes is None:
        return library.songs_by_id(catalog.ids[route(length.count or DEFAULT_COUNT)])
    # The songs on the way depend on how many there are, so their number is found by trying.
    seconds = length.minutes * 60
    routes = [np.append(candidates, [first, last])]
    for _ in range(_JOURNEY_TRIES):
        routes.append(route(max(2, round(seconds / max(1.0, float(catalog.durations[routes[-1]].mean()))))))
    best = min(routes[1:], key=lambda rows: abs(float(catalog.durations[rows].sum()) - seconds))
    return library.songs_by_id(catalog.ids[best])


def _wished(library: Library, catalog: Catalog, shape: Shape, songs: Mask, lasting: Sequence[WishAnswer] = ()) -> Mask:
    """Those that fit the wishes, or enough of the nearest to choose from."""
    if not songs.any():
        return songs
    places = 60 * shape.minutes / max(1.0, float(np.median(catalog.durations[songs])))
    wishes = list(lasting)
    if words := shape.source.words.strip():
        wishes.append(ask(library, words, catalog=catalog))
    for wish in wishes:
        songs = wish.narrowed(songs, songs, math.ceil(2 * places))
    return songs


def _measure_of(shape: Shape, song: Song) -> float | None:
    if shape.measure != "pace":
        return song.energy if shape.measure == "energy" else song.tempo
    return song.tempo and song.tempo / 2 ** math.floor(math.log2(song.tempo / _SLOWEST_PACE))


def _source_rows(library: Library, shape: Shape) -> tuple[Catalog, Ints]:
    """The likeliest to be wanted first."""
    source = shape.source
    if not source.station:
        catalog = library.catalog()
        usable = catalog.suggestable & library.scope(catalog, source.search)
        if source.shelf:
            usable &= catalog.mask(song.id for song in Shelves(library).songs_on(source.shelf, suggested=True))
        rows = np.flatnonzero(_wished(library, catalog, shape, usable))
        return catalog, rows[np.argsort(stable_random(catalog.ids[rows], library.random_seed))]
    picker = Station.open(library, source.station).lasting_picker()
    catalog = picker.catalog
    usable = catalog.suggestable & picker.scope & library.scope(catalog, source.search)
    usable &= ~catalog.copies(picker.taste.disliked_ids)
    rows = np.flatnonzero(_wished(library, catalog, shape, usable, picker.wishes))
    places = 60 * shape.minutes / max(1.0, float(np.median(catalog.durations[rows]))) if len(rows) else 0
    share = _STATION_SHARE if picker.taste.trained else 1
    return catalog, rows[
        smallest(-picker.taste.scores[rows], int(max(share * len(rows), _CHOICES_A_PLACE * places)) + 1)
    ]


def levels_of(shape: Shape, songs: Sequence[Song]) -> Floats:
    """Where songs lie on the shape's scale. One that lacks the measure has NaN."""
    values = [_measure_of(shape, song) or np.nan for song in songs]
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
    if not (measured := [song for song in songs if _measure_of(shape, song)]):
        cause = library.why_unheard("energy:1-") if shape.measure == "energy" else "None has a steady beat."
        raise InputError(f"The {shape.measure} of these songs is not known. {cause}".strip())
    return catalog, measured


def shaped_playlist(library: Library, shape: Shape, variation: int = 0) -> tuple[Shape, list[Song]]:
    """The shape with its scale, and the songs. Another `variation` gives others."""
    if not 0 < shape.minutes <= LONGEST_MINUTES:
        raise InputError(f"A shaped playlist can be at most {LONGEST_MINUTES:,} minutes long.")
    catalog, songs = source_songs(library, shape)
    values = [_measure_of(shape, song) or 0 for song in songs]
    shape = msgspec.structs.replace(shape, scale=tuple(np.quantile(values, np.linspace(0, 1, _SCALE_STEPS)).tolist()))
    reluctance = stable_random(np.array([song.id for song in songs]), variation)
    if shape.source.station:
        reluctance += np.linspace(0, 1, len(songs), dtype=np.float32)
    if shape.measure == "pace":
        reluctance += _CALM_COST * np.array([1 - (song.energy or 50) / 100 for song in songs], np.float32)
    pool = candidates(catalog, songs, levels_of(shape, songs), reluctance)
    seconds = min(60 * shape.minutes, _MOST_SHAPED_SONGS * float(np.median(pool.durations)))
    return shape, [songs[place] for place in follow_curve(pool, np.array(shape.curve, np.float32), seconds)]
