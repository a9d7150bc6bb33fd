"""Replaying real listening histories through My mix. Each listen is foretold from those before it alone."""

import csv
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from playlistgen.app.library.library import Library
from playlistgen.app.stations.station import Station
from playlistgen.domain import (
    BREAK_SECONDS,
    Facet,
    Floats,
    InputError,
    Ints,
    Label,
    ListenSource,
    Mask,
    Song,
    Tags,
    shown_path,
)
from playlistgen.evaluation.libraries import library_from_vectors
from playlistgen.evaluation.results import Report, Tally
from playlistgen.files.text import read_text
from playlistgen.learn.stations.parameters import Parameters
from playlistgen.learn.stations.record import DAY, Doubles, Outcomes, chance_of, circumstances, signs, totals_of

SKIP_SECONDS, PLAY_SECONDS = 30, 120  # listens in between are left out
MOST_LISTENS = 20_000  # the latest of a longer history
FEWEST_LISTENS = 50
_COLUMNS = ("minute", "song", "artist", "heard")
_MONDAY = 1_704_067_200
_RANDOM_VALUES = 64
_UNHEARD_SONGS = 5000  # of a library of the listener's own, beside those that they have heard
_NEXT, _NEXT_FEW, _LATEST_PLAYS = 50, 20, 200
_PAIRS = 5000  # from each listener, to fit on
_FITTED_SITTINGS = 2  # one in so many
_MOST_FORETOLD = 4000
_BINS = 10
_RECENT_DAYS = 14


@dataclass(frozen=True)
class ListeningHistory:
    """Plays and skips, oldest first. Songs are positions in `artists` and `descriptors`."""

    name: str
    songs: Ints
    times: Doubles
    played: Mask
    chosen: Mask  # by the listener, and not by a station
    artists: Ints  # counted from 1, and 0 where unknown
    descriptors: Floats
    facets: Sequence[Facet]

    @property
    def sittings(self) -> Ints:
        return np.cumsum(np.diff(self.times, prepend=self.times[0]) >= BREAK_SECONDS)


def _table(path: Path) -> tuple[list[str], list[list[str]]]:
    lines = read_text(path).splitlines() or [""]
    rows = [row for row in csv.reader(lines, delimiter=max(",;\t", key=lines[0].count)) if any(map(str.strip, row))]
    return [name.strip().lower() for name in (rows[0] if rows else [])], rows[1:]


def history_files(folder: Path) -> list[Path]:
    tables = (path for path in sorted(folder.glob("*")) if path.suffix.lower() == ".csv" and path.is_file())
    return [path for path in tables if set(_COLUMNS) <= set(_table(path)[0])]


def _numbers(path: Path, names: Sequence[str] | None = None) -> Doubles:
    headings, rows = _table(path)
    places = range(len(headings)) if names is None else [headings.index(name) for name in names]
    try:
        values = np.array([[float(row[place]) for place in places] for row in rows]).reshape(-1, len(places))
    except (ValueError, IndexError) as error:
        raise InputError(f"{shown_path(path)} has a row that is not all numbers: {error}.") from error
    if not (np.abs(values) < 1e9).all():
        raise InputError(f"{shown_path(path)} has a number that is too large, or is not a number.")
    return values


def read_history(path: Path, random_seed: int) -> ListeningHistory:
    """The sound is that of NAME-sound.csv, or else random."""
    minutes, numbers, artist_numbers, heard = _numbers(path, _COLUMNS)[-MOST_LISTENS:].T
    known, first, songs = np.unique(numbers, return_index=True, return_inverse=True)
    artists = np.unique(artist_numbers[first], return_inverse=True)[1] + 1
    sound = path.with_name(f"{path.stem}-sound.csv")
    rows = {row[0]: row[1:] for row in _numbers(sound)} if sound.is_file() else {}
    size = len(next(iter(rows.values()))) if rows else _RANDOM_VALUES
    noise = np.random.default_rng(random_seed).normal(size=(len(known), size))
    descriptors = np.array([rows.get(number, own) for number, own in zip(known, noise, strict=True)], np.float32)
    kept = (heard < SKIP_SECONDS) | (heard >= PLAY_SECONDS)
    if kept.sum() < FEWEST_LISTENS:
        raise InputError(f"{shown_path(path)} has fewer than {FEWEST_LISTENS} plays and skips.")
    began = np.maximum.accumulate(_MONDAY + 60 * minutes - heard)
    played = heard[kept] >= PLAY_SECONDS
    return ListeningHistory(
        path.stem, songs[kept], began[kept], played, np.ones_like(played), artists, descriptors, [Facet("Sound", size)]
    )


def own_history(library: Library, random_seed: int) -> ListeningHistory:
    """It only reads the library."""
    catalog = library.catalog()
    listens = [row for row in library.store.history.everything() if row.label in (Label.PLAYED, Label.SKIPPED)]
    rows = catalog.locate([listen.song_id for listen in listens])
    kept = [place for place, row in enumerate(rows) if row >= 0 and catalog.teachable[row]][-MOST_LISTENS:]
    if len(kept) < FEWEST_LISTENS:
        raise InputError(f"Your history has fewer than {FEWEST_LISTENS} plays and skips of analysed songs to replay.")
    others = np.random.default_rng(random_seed).permutation(np.flatnonzero(catalog.teachable))[:_UNHEARD_SONGS]
    known = catalog.one_copy_each(np.concatenate([rows[kept], others]))
    places = {recording: place for place, recording in enumerate(catalog.keys.recording[known].tolist())}
    return ListeningHistory(
        "you",
        np.array([places[recording] for recording in catalog.keys.recording[rows[kept]].tolist()]),
        np.array([listens[place].at for place in kept]),
        np.array([listens[place].label == Label.PLAYED for place in kept]),
        np.array([listens[place].source not in ("", ListenSource.STATION) for place in kept]),
        catalog.keys.artist[known] + 1,
        catalog.metric.vectors[known],
        catalog.facets,
    )


def _pairs(sittings: Ints, played: Mask) -> tuple[Ints, Ints, Doubles]:
    """Every play with every skip of its sitting, and their weight: one over the sitting's length."""
    parts = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for own in np.split(np.arange(len(played)), np.flatnonzero(np.diff(sittings)) + 1):
        plays, skips = (grid.ravel() for grid in np.meshgrid(own[played[own]], own[~played[own]]))
        parts.append((plays, skips, np.full(len(plays), 1 / len(own))))
    plays, skips, weights = map(np.concatenate, zip(*parts, strict=True))
    return plays, skips, weights


def play_over_skip(sittings: Ints, played: Mask, ranks: Doubles) -> float:
    """How often a song that was played outranked one that was skipped in the same sitting."""
    plays, skips, weights = _pairs(sittings, played)
    return float(np.average(np.sign(ranks[plays] - ranks[skips]) / 2 + 0.5, weights=weights)) if len(plays) else 0.5


def calibration_error(chances: Doubles, played: Mask) -> float:
    """The mean gap between the stated chance and the share of plays, over tenths of the scale."""
    bins = np.minimum(chances * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, played - chances)).sum() / len(played))


def _signs_before_each(history: ListeningHistory, places: Ints, parameters: Parameters) -> Doubles:
    """(places, SIGNS). Only earlier listens of the same artist bear on them."""
    situation = circumstances(history.times, history.played, 0.0)[:-1]
    surprises = history.played - chance_of(situation @ parameters.circumstance_weights)
    artists = history.artists[history.songs]
    everything = Outcomes(
        history.songs, np.ones_like(artists), history.times, history.played, history.chosen, surprises
    )
    sittings = history.sittings
    one = np.ones(1, np.int64)
    found = []
    for place, song, artist in zip(places, history.songs[places], artists[places], strict=True):
        earlier = np.flatnonzero(artists[:place] == artist)
        own = everything[earlier]
        own = replace(own, recordings=(own.recordings == song).astype(np.int64))
        totals = totals_of(own, (2, 2), int(history.times[place] // DAY), parameters)
        now = sittings[earlier] == sittings[place]
        found.append(np.concatenate(signs(totals, own[now], place - 1 - earlier[now], one, one * (artist > 0))))
    return np.array(found)


def _logistic(values: Doubles, outcomes: Mask) -> Doubles:
    return np.asarray(LogisticRegression(fit_intercept=False, max_iter=1000).fit(values, outcomes).coef_[0])


def fit_parameters(histories: Sequence[ListeningHistory], parameters: Parameters) -> Parameters:
    """The record's weights are fitted to rank plays over skips, and then the circumstances' to make chances true."""
    samples = [np.flatnonzero(each.sittings % _FITTED_SITTINGS == 0) for each in histories]
    sampled = list(zip(histories, samples, strict=True))
    situations = np.vstack([circumstances(each.times, each.played, 0.0)[places] for each, places in sampled])
    played = np.concatenate([each.played[places] for each, places in sampled])
    if played.all() or not played.any():
        raise InputError("The other histories need both plays and skips.")
    parameters = replace(parameters, circumstance_weights=tuple(_logistic(situations, played).tolist()))
    all_signs = [_signs_before_each(each, places, parameters) for each, places in sampled]
    random = np.random.default_rng(0)
    gaps = []
    for (history, places), own in zip(sampled, all_signs, strict=True):
        plays, skips, weights = _pairs(history.sittings[places], history.played[places])
        drawn = random.choice(len(plays), _PAIRS, p=weights / weights.sum()) if len(plays) else plays
        gaps.append(own[plays[drawn]] - own[skips[drawn]])
    ahead = np.vstack(gaps)
    if not len(ahead):
        raise InputError("No sitting has both a play and a skip, so there is nothing to foretell.")
    record_weights = _logistic(np.vstack([ahead, -ahead]), np.arange(2 * len(ahead)) < len(ahead))
    merits = np.vstack(all_signs) @ record_weights
    weights = np.array(parameters.circumstance_weights)
    for _ in range(5):  # Newton's method, since scikit-learn takes no offset
        chances = chance_of(situations @ weights + merits)
        curvature = (situations.T * chances * (1 - chances)) @ situations + np.eye(len(weights))
        weights += np.linalg.solve(curvature, situations.T @ (played - chances))
    return replace(
        parameters, record_weights=tuple(record_weights.tolist()), circumstance_weights=tuple(weights.tolist())
    )


class _Counting:
    """The two baselines."""

    def __init__(self, history: ListeningHistory) -> None:
        self._artists = history.artists
        self._by_song = np.zeros((2, len(history.artists)))  # plays, and all listens
        self._by_artist = np.zeros((2, history.artists.max() + 1))
        self._recent = np.zeros(len(history.artists))
        self._now = float(history.times[0])

    def chances(self) -> Doubles:
        usual = (self._by_artist[0].sum() + 0.5) / (self._by_artist[1].sum() + 1)
        by_artist = (self._by_artist[0] + 5 * usual) / (self._by_artist[1] + 5)
        return np.asarray((self._by_song[0] + 3 * by_artist[self._artists]) / (self._by_song[1] + 3))

    def is_next(self, song: int, heard: set[int]) -> bool:
        recent = self._recent.copy()
        recent[list(heard)] = -1
        return bool((recent >= recent[song]).sum() <= _NEXT)

    def add(self, song: int, at: float, played: bool) -> None:
        self._by_song[:, song] += (played, 1)
        self._by_artist[:, self._artists[song]] += (played, 1)
        self._recent *= 0.5 ** ((at - self._now) / (_RECENT_DAYS * DAY))
        self._recent[song] += played
        self._now = at


def _rank(scores: Doubles, song: int) -> float:
    return float(np.sign(scores[song] - scores).mean())


def _sittings_of(history: ListeningHistory) -> Iterator[list[int]]:
    sittings = history.sittings
    return (list(places) for _, places in groupby(range(len(sittings)), sittings.__getitem__))


def replay(history: ListeningHistory, parameters: Parameters, most_foretold: int = _MOST_FORETOLD) -> dict[str, float]:
    """All listens are recorded. Each is foretold first, but in a long history only in every few sittings."""
    every = math.ceil(len(history.songs) / most_foretold)
    tags = [Tags(str(song), 200.0, f"artist {code}" * bool(code)) for song, code in enumerate(history.artists.tolist())]
    counting = _Counting(history)
    latest_plays = deque[int](maxlen=_LATEST_PLAYS)
    judged, foretold = [], []
    nexts: list[tuple[float, float, float]] = []
    with library_from_vectors(history.descriptors, history.facets, tags) as library, library.batch():
        library.parameters = parameters
        mix = Station.my_mix(library)
        songs: list[Song] = library.songs_by_id(range(1, len(tags) + 1))
        for number, places in enumerate(_sittings_of(history)):
            heard: set[int] = set()
            for place in places:
                song, at, played = int(history.songs[place]), float(history.times[place]), bool(history.played[place])
                library.clock = at.__float__
                if number % every == 0:
                    picker = mix.picker()
                    chances = picker.chances(np.arange(len(songs)))
                    judged.append(place)
                    foretold.append((_rank(chances, song), _rank(counting.chances(), song), chances[song]))
                    is_other_artist = history.artists[song] != history.artists[history.songs[place - 1]]
                    if played and place and is_other_artist and song not in heard:
                        picks = [pick.song_id - 1 for pick in picker.picks(_NEXT)]
                        fresh = np.isin(picks[:_NEXT_FEW], latest_plays, invert=True).mean()
                        nexts.append((song in picks, counting.is_next(song, heard), fresh))
                library.offered[mix.id] = [] if history.chosen[place] else [song + 1]
                mix.record(songs[song], "played" if played else "skipped")
                counting.add(song, at, played)
                heard.add(song)
                latest_plays.extend([song] * played)
    return _figures(history, np.array(judged), np.array(foretold), np.array(nexts or [(0.0, 0.0, 0.0)]))


def _figures(history: ListeningHistory, judged: Ints, foretold: Doubles, nexts: Doubles) -> dict[str, float]:
    played = history.played[judged]
    ours, counted = (play_over_skip(history.sittings[judged], played, ranks) for ranks in foretold.T[:2])
    artists = history.artists[history.songs]
    changes = artists[judged] != artists[judged - 1]
    ours_then, counted_then = (
        play_over_skip(history.sittings[judged][changes], played[changes], ranks[changes]) if changes.any() else 0.5
        for ranks in foretold.T[:2]
    )
    found, found_by_counting, fresh = nexts.mean(axis=0)
    return {
        "play over skip": ours,
        "by counting": counted,
        "gain": ours - counted,
        "gain, at a new artist": ours_then - counted_then,
        "next in 50": found,
        "by recent plays": found_by_counting,
        "not lately played": fresh,
        "calibration error": calibration_error(foretold[:, 2], played),
    }


def measure_histories(histories: Sequence[ListeningHistory], on_listener: Callable[[str], None]) -> Report:
    """Each listener is judged with weights fitted on the others. One alone is judged with the built-in ones."""
    each, together = Tally(), Tally()
    for history in histories:
        on_listener(history.name)
        others = [other for other in histories if other is not history]
        figures = replay(history, fit_parameters(others, Parameters()) if others else Parameters())
        each.add(history.name, figures)
        together.add("mean", figures)
    return {"Real listeners, replayed through My mix": each.table() | (together.table() if len(histories) > 1 else {})}
