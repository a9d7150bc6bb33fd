"""A station: seeds, what it has been taught, and what it would play next."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from playlistgen.app.catalog import Catalog, fitting_weights
from playlistgen.app.library import Library, clean_name, unused_name
from playlistgen.app.stations.labels import LONGEST_RUN, label_for
from playlistgen.app.stations.picker import REST_SONGS, Picker
from playlistgen.app.stations.taste import LISTENS_READ, Evidence, Taste
from playlistgen.domain import Ending, InputError, Label, Learning, Listen, NotFoundError, Song, Status, is_unicode
from playlistgen.learn.similarity import Metric
from playlistgen.store import MY_MIX_ID

MOST_SEEDS = 500
_RUN_BREAK_SECONDS = 1800


@dataclass(frozen=True)
class StationOptions:
    adventure: float = 0.1  # from 0, familiar, to 1
    learning: str = Learning.EVERYTHING.value
    search: str = ""  # only songs that match are played
    own_weights: list[float] | None = None  # None follows the map


class Station:
    """Holds no state of its own: every answer is derived from the library."""

    def __init__(self, library: Library, station_id: int) -> None:
        self.library = library
        self.id = station_id
        self._store = library.store
        self._own_metric: tuple[Metric, Metric] | None = None  # the catalog's, and ours made from it

    @classmethod
    def create(cls, library: Library, name: str, seeds: Iterable[Song] = ()) -> "Station":
        with library.store.transaction():
            station = cls(library, library.store.stations.add(_free_name(library, name)))
            station.set_seeds(seeds)
        return station

    @classmethod
    def open(cls, library: Library, name: str) -> "Station":
        station_id = library.store.stations.named(name.strip())
        if station_id is None:
            known = ", ".join(library.store.stations.names().values())
            raise NotFoundError(f"There is no station called “{name}”. The stations are: {known}.")
        return cls(library, station_id)

    @classmethod
    def start_from(cls, library: Library, seeds: Sequence[Song], name: str = "") -> "Station":
        """The station with just these seeds, or a new one that names itself."""
        for station in cls.all(library)[1:]:
            if seeds and set(library.store.stations.seeds(station.id)) == {seed.id for seed in seeds}:
                return station
        return cls.create(library, unused_name(name or f"Like {seeds[0].title}", library.store.stations.named), seeds)

    @classmethod
    def start_from_many(cls, library: Library, song_ids: Sequence[int], name: str = "") -> "Station":
        """Like `start_from`, with an even spread of those of the songs that can be seeds."""
        return cls.start_from(library, usable_seeds(library, song_ids), name)

    @classmethod
    def my_mix(cls, library: Library) -> "Station":
        return cls(library, MY_MIX_ID)

    @classmethod
    def all(cls, library: Library) -> list["Station"]:
        """My mix first."""
        return [cls(library, station_id) for station_id in library.store.stations.names()]

    @property
    def exists(self) -> bool:
        return self._store.stations.options(self.id) is not None

    def _check(self) -> None:
        if not self.exists:
            raise NotFoundError("This station has been deleted.")

    @property
    def built_in(self) -> bool:
        return self.id == MY_MIX_ID

    @property
    def name(self) -> str:
        return self._store.stations.names().get(self.id, "")

    def rename(self, name: str) -> None:
        if self.built_in:
            raise InputError("My mix is built in and keeps its name.")
        self._check()
        self._store.stations.rename(self.id, _free_name(self.library, name, self.id))

    def delete(self) -> None:
        if self.built_in:
            raise InputError("My mix is built in and cannot be deleted.")
        self._store.stations.remove(self.id)

    @property
    def seeds(self) -> list[Song]:
        return self._store.songs.get(self._store.stations.seeds(self.id))

    def set_seeds(self, seeds: Iterable[Song]) -> None:
        self._check()
        songs = [self.library.song(seed.id) for seed in seeds]
        known = self._store.stations.seeds(self.id)
        kept_out = self.library.kept_out_ids() if songs else set()
        for song in (song for song in songs if song.id not in known):
            if song.status in (Status.UNANALYSABLE, Status.FAILED):
                raise InputError(f"“{song.title}” cannot start a station: {song.reason}.")
            if song.id in kept_out:
                raise InputError(f"“{song.title}” is kept out of stations by its folder, genre or length.")
        self._store.stations.set_seeds(self.id, [song.id for song in songs], self.library.clock())

    @property
    def options(self) -> StationOptions:
        saved = self._store.stations.options(self.id)
        if saved is None:
            raise NotFoundError("This station has been deleted.")
        return StationOptions(**{f.name: saved[f.name] for f in fields(StationOptions) if f.name in saved})

    def configure(self, **changes: Any) -> None:
        """Changes fields of `options`."""
        options = replace(self.options, **changes)
        if not 0 <= options.adventure <= 1:
            raise InputError(f"Adventure goes from 0 to 1, not {options.adventure}.")
        Learning(options.learning)
        if not is_unicode(options.search):
            raise InputError("The search holds bytes that are not valid Unicode text. Type it in UTF-8.")
        self._store.songs.matching(options.search)  # refuses a search that cannot be read
        self._store.stations.change_options(self.id, {name: asdict(options)[name] for name in changes})

    def keep_own_weights(self, keep: bool) -> None:
        """Holds today's idea of similar, whatever is moved on the map later."""
        self.configure(own_weights=self.library.catalog().metric.weights.tolist() if keep else None)

    def upcoming(self, count: int) -> list[Song]:
        """What it would play next: never a seed, a disliked song or one just heard. It may be fewer than asked."""
        if count < 0:
            raise InputError(f"The number of songs cannot be negative ({count}).")
        return self._store.songs.get(pick.song_id for pick in self.picker().picks(count)[:count])

    def record(self, song: Song, label: str) -> None:
        """Stores a listen as "played", "skipped", "liked" or "disliked". The next answer is retrained on it."""
        if label not in list(Label):
            raise InputError(f"A label is one of {', '.join(Label)}; “{label}” is not.")
        meant = Label(label)
        with self._store.transaction():
            listen = self.begin(song)
            if meant.deliberate:
                self.relabel(listen.id, meant)
            if meant.positive:
                self.finish(listen.id, Ending.FINISHED, listen.duration, attended=meant.deliberate)
            else:
                self.finish(listen.id, Ending.NEXT, 0.0)

    def begin(self, song: Song) -> Listen:
        """A listen is stored as it starts, so that a like during the song has somewhere to go."""
        with self._store.transaction():
            self._check()
            duration = self.library.song(song.id).duration
            return self._listen(self._store.listens.begin(self.id, song.id, self.library.clock(), duration))

    def finish(self, listen_id: int, ending: Ending, heard: float, audible: bool = True, attended: bool = True) -> None:
        with self._store.transaction():
            if (listen := self._store.listens.get(listen_id)) and self.exists:
                self._store.listens.update(self.ended(listen, ending, heard, audible, attended))

    def ended(self, listen: Listen, ending: Ending, heard: float, audible: bool, attended: bool) -> Listen:
        """What the listen would be if it ended so."""
        label = listen.label or label_for(ending, heard, listen.duration, audible, Learning(self.options.learning))
        earlier = [other for other in self._store.listens.heard(self.id, 2) if other.id < listen.id]
        if earlier and listen.started_at - earlier[0].started_at - earlier[0].duration > _RUN_BREAK_SECONDS:
            earlier = []  # somebody must have started it again
        run = 0 if attended else 1 + (earlier[0].unattended if earlier else 0)
        return replace(listen, ending=ending, heard=heard, label=label, unattended=run)

    def mark(self, song: Song, label: Label | None) -> None:
        """A like or dislike of a song that is not playing."""
        with self._store.transaction():
            self._store.listens.update(replace(self.begin(song), ending=Ending.MARKED, label=label))

    def relabel(self, listen_id: int, label: Label | None) -> None:
        with self._store.transaction():
            self._store.listens.update(replace(self._listen(listen_id), label=label, unattended=0))

    def _listen(self, listen_id: int) -> Listen:
        if listen := self._store.listens.get(listen_id):
            return listen
        raise NotFoundError(f"There is no listen number {listen_id}.")

    def verdict(self, song: Song) -> Label | None:
        """The standing like or dislike."""
        return next((listen.label for listen in self._store.listens.verdicts_on(self.id, song.id)), None)

    def withdraw_verdict(self, song: Song) -> None:
        with self._store.transaction():
            for listen in self._store.listens.verdicts_on(self.id, song.id):
                self.relabel(listen.id, None)

    def history(self, count: int = 200) -> list[Listen]:
        """Newest first."""
        return self._store.listens.latest(self.id, count)

    def metric(self, catalog: Catalog) -> Metric:
        own = self.options.own_weights
        if own is None:
            return catalog.metric
        weights = fitting_weights(own, catalog)
        cached = self._own_metric
        if not cached or cached[0] is not catalog.metric or not np.array_equal(cached[1].weights, weights):
            cached = self._own_metric = (catalog.metric, Metric(catalog.metric.vectors, weights))
        return cached[1]

    def picker(self, supposing: Listen | None = None, lead_in: Sequence[int] = ()) -> Picker:
        """Retrains. `supposing` is the playing listen as it might end. `lead_in` are seeds for now, unless skipped."""
        listens = self._store.listens
        implicit = listens.implicit(self.id, LISTENS_READ, LONGEST_RUN)
        if supposing and supposing.label and not supposing.label.deliberate:
            implicit.insert(0, supposing)
        skipped = {listen.song_id for listen in implicit[:REST_SONGS] if listen.label is Label.SKIPPED}
        seeds = {id_: 0.0 for id_ in lead_in if id_ not in skipped} | self._store.stations.seeds(self.id)
        evidence = Evidence(seeds, listens.deliberate(self.id), implicit)
        catalog = self.library.catalog()
        options = self.options
        now = self.library.clock()
        scope = self.library.scope(catalog, options.search)
        random_seed = self.library.random_seed + self.id
        return Picker(
            catalog,
            Taste(catalog, self.metric(catalog), evidence, now, random_seed),
            scope,
            list(evidence.seeds),
            [listen.song_id for listen in listens.heard(self.id, REST_SONGS)],
            listens.count(self.id),
            options.adventure,
            random_seed,
        )


def _free_name(library: Library, name: str, own_id: int | None = None) -> str:
    name = clean_name(name, "station")
    if library.store.stations.named(name) not in (None, own_id):
        raise InputError(f"There is already a station called “{name}”.")
    return name


def usable_seeds(library: Library, song_ids: Sequence[int]) -> list[Song]:
    """One silent track must not keep an album from being seeds. If none will do, one is kept to be refused."""
    kept_out = library.kept_out_ids()
    ids = [id_ for id_ in dict.fromkeys(song_ids) if id_ not in kept_out]
    songs = library.songs_by_id(ids[:: max(1, -(-len(ids) // MOST_SEEDS))])
    usable = [song for song in songs if song.status not in (Status.UNANALYSABLE, Status.FAILED)]
    return usable or [library.song(id_) for id_ in song_ids[:1]]
