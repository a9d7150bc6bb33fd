"""A station: seeds, what it has been taught, and what it would play next."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from itertools import takewhile
from typing import Any

import numpy as np

from playlistgen.app.library.library import Library
from playlistgen.app.library.names import free_name
from playlistgen.app.stations.course import Course
from playlistgen.app.stations.evidence import LISTENS_READ, Evidence
from playlistgen.app.stations.guests import guests_present, set_guests
from playlistgen.app.stations.labels import LONGEST_RUN, ListenEnd, lesson_of
from playlistgen.app.stations.outlook import Outlook, outlook_of
from playlistgen.app.stations.picker import USUAL_ADVENTURE, Picker
from playlistgen.app.stations.sittings import present_sitting
from playlistgen.app.stations.training import Learner, learn_lasting_taste, learn_taste
from playlistgen.app.wishes.answer import WishAnswer, answer_wish, ask
from playlistgen.app.wishes.wish import Meaning, Wish, understand
from playlistgen.domain import (
    CLOCK_TOLERANCE_SECONDS,
    Ending,
    Excuse,
    FacetWeights,
    HistoryEntry,
    InputError,
    Label,
    Learning,
    Listen,
    ListenSource,
    NotFoundError,
    Occasion,
    Song,
    Status,
    Verdict,
    is_unicode,
    one_line,
)
from playlistgen.learn.sampling import smallest
from playlistgen.store import MY_MIX_ID

_BEST_FITS = 5
_RUN_BREAK_SECONDS = 1800
_OFFERED_NEXT = 3  # a song from further down Up next was the listener's own choice


@dataclass(frozen=True)
class StationOptions:
    adventure: float = USUAL_ADVENTURE  # from 0, familiar, to 1
    learning: str = Learning.EVERYTHING.value
    search: str = ""  # only songs that match are played
    own_weights: FacetWeights | None = None  # None follows the personal similarity
    words: str = ""  # a wish that it keeps to
    passing_since: float = 0.0  # when it was last started in passing; 0 once the listener keeps it


class Station:
    """Holds no state of its own: every answer is derived from the library."""

    def __init__(self, library: Library, station_id: int) -> None:
        self.library = library
        self.id = station_id
        self._store = library.store

    @classmethod
    def create(cls, library: Library, name: str, seeds: Iterable[Song] = ()) -> "Station":
        with library.store.transaction():
            station = cls(library, library.store.stations.add(free_name(name, "station", library.store.stations.named)))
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
        self._store.stations.rename(self.id, free_name(name, "station", self.library.store.stations.named, self.id))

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
        self._store.stations.set_seeds(self.id, [song.id for song in songs], self.library.now())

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
        if "search" in changes:
            self._store.finder.matching(options.search)  # refuses a search that cannot be read
        if changes.get("words"):
            options = replace(options, words=station_wish(self.library, ask(self.library, options.words).wish))
        self._store.stations.change_options(self.id, {name: asdict(options)[name] for name in changes})

    def keep_own_weights(self, keep: bool) -> None:
        """Holds today's idea of similar, whatever is moved on the map later."""
        self.configure(own_weights=self.library.store.similarity.weights().learned if keep else None)

    def upcoming(self, count: int) -> list[Song]:
        """What it would play next: never a seed, a disliked song or one just heard. It may be fewer than asked."""
        if count < 0:
            raise InputError(f"The number of songs cannot be negative ({count}).")
        song_ids = [pick.song_id for pick in self.picker().picks(count)[:count]]
        self.library.offered[self.id] = song_ids
        return self._store.songs.get(song_ids)

    def chances(self, songs: Iterable[Song]) -> list[float]:
        """For each song, the chance that it would be heard through if it were played now."""
        picker = self.picker()
        song_ids = np.array(self._store.songs.shown(song.id for song in songs), np.int64)
        rows = picker.catalog.locate(song_ids)
        if (rows < 0).any():
            raise NotFoundError("One of those songs is no longer in the library.")
        return list(picker.chances(rows).tolist())

    def record(self, song: Song, label: str) -> None:
        """Stores "played", "skipped", "liked" or "disliked" for a song just heard. The next answer learns from it."""
        if label not in list(Label):
            raise InputError(f"A label is one of {', '.join(Label)}; “{label}” is not.")
        offered = self.library.offered.get(self.id, [])
        source = ListenSource.STATION if song.id in offered[:_OFFERED_NEXT] else ListenSource.CHOSEN
        self.library.offered[self.id] = [id_ for id_ in offered if id_ != song.id]
        with self._store.transaction():
            if Label(label).deliberate and not guests_present(self.library):
                self.judge(song, Label(label), Occasion.RECORDED)
                self._store.stations.count_turn(self.id)
                return
            listen = self.begin(song, self.library.now(), source)
            if Label(label).positive:
                self.finish(listen.id, ListenEnd(Ending.FINISHED, listen.duration, attended=False))
            else:
                self.finish(listen.id, ListenEnd(Ending.NEXT, 0.0))

    # The rest is internal.

    def begin(self, song: Song, started_at: float, source: ListenSource) -> Listen:
        """A listen is stored as it starts, so that it is known even after a crash."""
        with self._store.transaction():
            self._check()
            song = self.library.song(song.id)
            listen = Listen(0, song.id, started_at, None, 0.0, song.duration, None, 0, source=source)
            self._store.stations.count_turn(self.id)
            if guests_present(self.library):
                set_guests(self.library, True, listen.duration)
                listen = replace(listen, excuse=Excuse.GUESTS)
            return replace(listen, id=self._store.listens.add(self.id, listen))

    def finish(self, listen_id: int, end: ListenEnd) -> None:
        with self._store.transaction():
            if self.exists and (listen := self.if_ended(listen_id, end)):
                self._store.listens.update(listen)

    def if_ended(self, listen_id: int, end: ListenEnd) -> Listen | None:
        """What the listen would be if it ended so. None if it has been deleted."""
        entry = self._store.history.of_listen(listen_id)
        if not entry or not entry.listen:
            return None
        listen = entry.listen
        lesson: Label | Excuse | None = listen.label
        if not entry.label:  # one that was set in History, or a verdict, stands in for what the ending would give
            guests = listen.excuse is Excuse.GUESTS or guests_present(self.library)
            lesson = lesson_of(end, listen.duration, Learning(self.options.learning), guests)
        label, excuse = (lesson, None) if isinstance(lesson, Label) else (None, lesson)
        unattended = 0 if end.attended else 1 + self._unattended_before(listen)
        return replace(listen, ending=end.ending, heard=end.heard, label=label, unattended=unattended, excuse=excuse)

    def _unattended_before(self, listen: Listen) -> int:
        latest = self._store.history.latest(self.id, 2, until=listen.started_at, marks=False)
        previous = next((entry.listen for entry in latest if entry.listen != listen), None)
        if not previous or listen.started_at - previous.started_at - previous.duration > _RUN_BREAK_SECONDS:
            return 0  # somebody gave a verdict, or must have started it again
        return previous.unattended

    def judge(self, song: Song, label: Label | None, occasion: Occasion, listen_id: int | None = None) -> None:
        """Stores a like or dislike. Without a label it only notes that the song was asked about."""
        with self._store.transaction():
            self._check()
            if occasion is Occasion.PLAYING and guests_present(self.library):
                return
            # It must be the latest, even if the clock has been set back since an earlier one.
            given_at = max([self.library.now(), *(verdict.given_at for verdict in self._verdicts_on(song))])
            verdict = Verdict(0, self.library.song(song.id).id, given_at, label, occasion)
            self._store.verdicts.add(self.id, verdict, listen_id)

    def _verdicts_on(self, song: Song) -> list[Verdict]:
        return self._store.verdicts.given_on(self.id, song.id)

    def verdict(self, song: Song) -> Label | None:
        """The standing like or dislike, of any copy of the recording."""
        return next((verdict.label for verdict in self._verdicts_on(song)), None)

    def withdraw_verdict(self, song: Song) -> None:
        with self._store.transaction():
            for verdict in self._verdicts_on(song):
                self._store.verdicts.relabel(verdict.id, None)

    def relabel(self, entry: HistoryEntry, label: Label | None) -> None:
        """Corrects what an entry of the history taught."""
        verdict_label, listen_label = (label, None) if label and label.deliberate else (None, label)
        with self._store.transaction():
            if entry.verdict:
                self._store.verdicts.relabel(entry.verdict.id, verdict_label)
            if entry.listen and (listen := self._store.listens.get(entry.listen.id)):
                excuse = None if label else Excuse.TAKEN_BACK
                self._store.listens.update(replace(listen, label=listen_label, unattended=0, excuse=excuse))

    def history(self, count: int = 200) -> list[HistoryEntry]:
        """Newest first."""
        return self._store.history.latest(self.id, count)

    def recent_ids(self, count: int) -> list[int]:
        """The songs heard last, newest first."""
        until = self.library.now() + CLOCK_TOLERANCE_SECONDS
        return [song_id for song_id, _, _ in self._store.history.heard(self.id, count, until)]

    def outlook(
        self, count: int, supposing: Listen | None = None, avoid_ids: Sequence[int] = (), lead_in: Sequence[int] = ()
    ) -> Outlook:
        """Like `upcoming`, with explanations. `picker` says what the other arguments are."""
        return outlook_of(self.library, self.picker(supposing, lead_in), count, avoid_ids)

    def lasting_picker(self) -> Picker:
        """For all of the listener's moods, however this sitting is going."""
        picker = self.picker(learn=learn_lasting_taste)
        return replace(picker, course=Course(), wishes=picker.wishes[: bool(self.options.words)])

    def picker(
        self, supposing: Listen | None = None, lead_in: Sequence[int] = (), learn: Learner = learn_taste
    ) -> Picker:
        """Retrains.

        `supposing` is the playing listen as it might end. `lead_in` are seeds for this sitting, unless skipped.
        """
        library = self.library
        now = library.now()
        sitting = present_sitting(self._store, self.id, now)
        in_sitting = sitting.heard_ids[: sitting.length]
        listens = self._store.listens.labelled(self.id, LISTENS_READ, LONGEST_RUN)
        verdicts = self._store.verdicts.given(self.id)
        skips_in_a_row = _skips_in_a_row(_since(listens, sitting.began), verdicts)
        if supposing and supposing.label and supposing.source != ListenSource.QUEUE:
            listens = [supposing, *(listen for listen in listens if listen.id != supposing.id)]
        skipped = {listen.song_id for listen in _since(listens, sitting.began) if listen.label is Label.SKIPPED}
        course = Course.of(sitting.nudges, skipped)
        lead_in = [id_ for id_ in lead_in if id_ in in_sitting and id_ not in skipped]
        seeds = self._store.stations.seeds(self.id)
        leanings = library.opinions.leanings() if self.built_in else {}
        catalog = library.catalog()
        options = self.options
        asked = [(options.words, list(seeds))] * bool(options.words) + [(n.words, n.song_ids) for n in course.wishes]
        wishes = [answer_wish(library, catalog, understand(library, words), anchor) for words, anchor in asked]
        examples = _best_fits(wishes[0], listens) if options.words else {}
        evidence = Evidence(examples | seeds, verdicts, listens, sitting.began, lead_in, course, leanings)
        metric = library.own_metrics.metric(catalog, options.own_weights)
        random_seed = library.random_seed + self.id
        return Picker(
            taste=learn(catalog, metric, evidence, now, random_seed, library.parameters),
            record=library.record(catalog),
            scope=library.scope(catalog, options.search),
            seed_ids=[*lead_in, *seeds],
            random_seed=random_seed,
            heard_ids=sitting.heard_ids,
            sitting_length=sitting.length,
            skips_in_a_row=skips_in_a_row,
            turn=self._store.stations.turn(self.id),
            adventure=options.adventure,
            course=course,
            wishes=wishes,
        )


def _best_fits(wish: WishAnswer, listens: Sequence[Listen]) -> dict[int, float]:
    """They teach the SVM as seeds do, but are played, and follow the library as it grows."""
    if not wish.scores.any():
        return {}
    catalog = wish.catalog
    skipped = catalog.copies(listen.song_id for listen in listens if listen.label is Label.SKIPPED)
    rows = np.flatnonzero(catalog.teachable & wish.allowed & ~skipped)
    return dict.fromkeys(catalog.ids[rows[smallest(-wish.scores[rows], _BEST_FITS)]].tolist(), 0.0)


def station_wish(library: Library, wish: Wish) -> str:
    """A bare name means songs like it, or a station would soon run out."""
    is_name = wish.is_text and ":" not in wish.text and '"' not in wish.text
    alike = f"like {one_line(wish.text)}"
    return alike if is_name and understand(library, alike).having(Meaning.LIKE) else wish.understood


def _since(listens: Sequence[Listen], began: float) -> list[Listen]:
    return [listen for listen in listens if listen.started_at >= began]


def _skips_in_a_row(listens: Sequence[Listen], verdicts: Sequence[Verdict]) -> int:
    """A like ends the row as a play does. The listen in which it was given has no label of its own."""
    liked_at = max((verdict.given_at for verdict in verdicts if verdict.label is Label.LIKED), default=0.0)
    return len(list(takewhile(lambda listen: listen.label is Label.SKIPPED, _since(listens, liked_at))))
