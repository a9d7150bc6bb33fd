"""Making the day's mixes."""

from collections import Counter
from collections.abc import Sequence

import msgspec
import numpy as np

from playlistgen.app.library.library import Library
from playlistgen.app.map.names import GroupNamer, sample_of
from playlistgen.app.mixes.fondness import fondness_of
from playlistgen.app.mixes.stored import Day, Mix, MixKind, day_number, shown_mixes, store_day, stored_day
from playlistgen.domain import Floats, Ints, Mask, fold
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.sides import find_sides

SONGS, _FEWEST_SONGS = 30, 10
_MOST_DAILY, _MOST_LAPSED = 6, 9
_LIKED_FOR_A_TASTE, _LIKED_FOR_A_SIDE, _SONGS_FOR_A_SIDE = 12, 6, 40
_MOST_POINTS, _MOST_SKIPPED, _CANDIDATES = 400, 100, 400
_PLENTY = 5000  # songs, from which a growing library no longer renews the day's mixes
_NEIGHBOURS = 5
_LEAST_SURE = 0.25  # a song must belong to its side as surely as this share of the liked ones
# That threshold drops until so many songs pass, but not below this share of itself.
_SMALLEST_POOL, _AT_THE_VERY_LEAST = 35, 0.6
_FAVOURITES_TO_ONE_OTHER = 2
_MOST_KEPT = 0.6  # of yesterday's songs
_CHOICE = 2  # the untried songs are drawn from so many times as many
_OF_AN_ARTIST = (3, 6)  # or of an album: at first, and if that leaves too few
_LONG_UNHEARD_DAYS = 60
_TITLES = {MixKind.REPEAT: "On repeat", MixKind.REDISCOVER: "Rediscover", MixKind.UNHEARD: "Never heard"}
_NO_ROWS = np.empty(0, np.int64)


def _lapsed(before: Sequence[Mix], now: Sequence[Mix]) -> list[Mix]:
    """They wait without songs, as while a drive is unplugged, to come back with their names, hidden or not."""
    titles = {mix.title for mix in now}
    return [msgspec.structs.replace(mix, song_ids=[]) for mix in before if mix.title not in titles][:_MOST_LAPSED]


class _Maker:
    def __init__(self, library: Library, yesterday: Day) -> None:
        self._library = library
        self._yesterday = yesterday
        self._catalog = catalog = library.catalog()
        self._fond = fondness_of(library, catalog)
        self._usable = catalog.suggestable & library.scope(catalog) & ~self._fond.unwanted
        self._luck = stable_random(catalog.ids, library.random_seed + day_number(library)).clip(1e-6, 1 - 1e-6)
        self._taken = np.zeros(len(catalog.ids), bool)
        liked = np.flatnonzero(catalog.teachable & (self._fond.warmth > 0))
        self._has_taste = len(liked) >= _LIKED_FOR_A_TASTE
        # A lasting draw, so that the sides keep still.
        draw = stable_random(catalog.ids, 0)
        among = liked if self._has_taste else np.flatnonzero(self._usable)
        keys = draw[among] / (self._fond.warmth[among] ** 0.5 if self._has_taste else 1)
        self._points = catalog.one_copy_each(among[smallest(keys, _MOST_POINTS)])
        skipped = np.flatnonzero(catalog.teachable & self._fond.unwanted)
        self._skipped = skipped[smallest(draw[skipped], _MOST_SKIPPED)]

    def _drawn(self, rows: Ints, weights: Floats) -> Ints:
        """In today's random order, in which the heavier come sooner."""
        return rows[np.argsort(-np.log(self._luck[rows]) / weights.clip(1e-6), kind="stable")]

    def _spread(self, rows: Ints, count: int, stale: Mask | None = None) -> Ints:
        """The first of them, with no artist or album dominating, and not too many that are `stale`."""
        keys = self._catalog.keys
        rows = self._catalog.one_copy_each(rows)
        chosen: dict[int, None] = {}
        seen = Counter[tuple[str, int]]()
        for most in (*_OF_AN_ARTIST, count):
            if most == count and len(chosen) >= _FEWEST_SONGS:  # only a library of very few artists goes on
                break
            for row in rows.tolist():
                kin = [own for own in (("artist", keys.artist[row]), ("album", keys.album[row])) if own[1] >= 0]
                is_stale = stale is not None and stale[row]
                has_room = all(seen[own] < most for own in kin) and not (
                    is_stale and seen["stale", 0] >= _MOST_KEPT * count
                )
                if len(chosen) < count and row not in chosen and has_room:
                    chosen[row] = None
                    seen.update([*kin, *[("stale", 0)] * bool(is_stale)])
        return np.array(list(chosen), np.int64)

    def _flowing(self, rows: Ints) -> list[int]:
        return list(self._catalog.ids[self._catalog.flowing(rows)].tolist())

    def _sides(self, old: Sequence[Mix]) -> tuple[list[Ints], dict[int, Mix]]:
        """The rows that stand for each, and the mixes that they go on from."""
        catalog = self._catalog
        count = min(_MOST_DAILY, int(self._usable.sum()) // _SONGS_FOR_A_SIDE, len(self._points) // _LIKED_FOR_A_SIDE)
        old = [mix for mix in old if len(catalog.teachable_rows(mix.side))]
        points = catalog.metric.stretched(self._points)
        centres = [catalog.metric.stretched(catalog.teachable_rows(mix.side)).mean(axis=0) for mix in old]
        labels, heirs = find_sides(points, max(count, 1), np.array(centres, np.float32))
        present = np.unique(labels).tolist()
        sides = [self._points[labels == label] for label in present]
        return sides, {place: old[heirs[label]] for place, label in enumerate(present) if label in heirs}

    def _likeness(self, rows: Ints, groups: Sequence[Ints]) -> Floats:
        """(groups, rows): the mean kernel to each group's nearest few."""
        near = np.exp(-self._catalog.metric.between(rows, np.concatenate(groups)))
        parts = np.split(near, np.cumsum([len(group) for group in groups])[:-1], axis=1)
        # A song's own 1 would outweigh its neighbours.
        tops = [np.sort(part * (part < 1), axis=1)[:, -_NEIGHBOURS:] for part in parts]
        return np.array([top.sum(axis=1) / np.maximum((top > 0).sum(axis=1), 1) for top in tops], np.float32)

    def _candidates(self, sides: Sequence[Ints]) -> tuple[Ints, Ints, Floats]:
        """Rows, the side of each, and how surely it belongs there."""
        metric = self._catalog.metric
        middles = np.array([metric.vectors.mean(side) for side in sides])
        leans = metric.vectors.products_with_all(middles * metric.weights)
        others = np.flatnonzero(self._usable & (self._fond.warmth == 0))
        liked = np.flatnonzero(self._usable & (self._fond.warmth > 0))
        parts = [others[smallest(-lean[others], _CANDIDATES)] for lean in leans]
        rows = np.unique(np.concatenate([liked[smallest(-self._fond.warmth[liked], 3 * _CANDIDATES)], *parts]))
        likeness = self._likeness(rows, [*sides, self._skipped])
        owners = likeness[:-1].argmax(axis=0)
        own = likeness[owners, np.arange(len(rows))]
        likeness[owners, np.arange(len(rows))] = 0
        return rows, owners, own - likeness.max(axis=0) / 2

    def _daily_rows(self, rows: Ints, sureness: Floats, yesterday: Sequence[int]) -> Ints:
        """Favourites and others in turns."""
        fond = self._fond
        stale = self._catalog.copies(yesterday)
        # A short mix is better than one that is filled up with what does not belong.
        liked = sureness[fond.warmth[rows] > 0]
        least = np.quantile(liked, _LEAST_SURE) if self._has_taste and len(liked) else -np.inf
        least = max(min(least, np.sort(sureness)[-_SMALLEST_POOL:][0]), min(least, _AT_THE_VERY_LEAST * least))
        fitting = (fond.warmth[rows] > 0) | (sureness >= least)
        rows, sureness = rows[fitting], sureness[fitting]
        count = min(SONGS, int(len(rows) / (2 - _MOST_KEPT)))
        is_liked = fond.warmth[rows] > 0
        favourites = self._drawn(rows[is_liked], fond.warmth[rows[is_liked]] ** 2)
        scores = sureness / max(sureness.std(), 1e-6) + fond.merit[rows] - 2 * ~fond.untried[rows]
        ranked = rows[~is_liked][np.argsort(-scores[~is_liked], kind="stable")]
        best, rest = np.split(ranked, [_CHOICE * max(count // 3, count - len(favourites))])
        others = np.append(self._drawn(best, 1 - 0.8 * stale[best].astype(np.float32)), rest)
        turns = np.argsort(
            np.append(np.arange(len(favourites)) / _FAVOURITES_TO_ONE_OTHER, np.arange(len(others))), kind="stable"
        )
        chosen = self._spread(np.append(favourites, others)[turns], count, stale)
        # One that fell short has too many of yesterday's for its length.
        most_stale = (~stale[chosen]).sum() * _MOST_KEPT / (1 - _MOST_KEPT)
        return np.asarray(chosen[~stale[chosen] | (np.cumsum(stale[chosen]) <= most_stale + 0.01)])

    def _titled(self, sides: dict[int, Ints], taken: list[str]) -> dict[int, Mix]:
        catalog = self._catalog
        samples = {place: sample_of(catalog, rows) for place, rows in sides.items()}
        titles = GroupNamer(self._library).name(catalog, samples, taken)
        mixes = {}
        for place, title in titles.items():
            artists = Counter(
                song.artist.split("; ")[0] for song in self._library.songs_by_id(catalog.ids[samples[place]])
            )
            main = [artist for artist, songs in artists.most_common(3) if artist and songs > 1][:2]
            is_named = any(fold(artist) in fold(title) for artist in artists if artist)
            mixes[place] = Mix(title, MixKind.DAILY, [], () if is_named else tuple(main))
        return mixes

    def _special(self, kind: MixKind, rows: Ints) -> list[Mix]:
        if len(rows := self._spread(rows[: 10 * SONGS], SONGS)) < _FEWEST_SONGS:
            return []
        is_hidden = any(mix.is_hidden for mix in self._yesterday.mixes if mix.kind is kind)
        return [Mix(_TITLES[kind], kind, self._flowing(rows), is_hidden=is_hidden)]

    def _on_repeat(self) -> list[Mix]:
        """The daily mixes leave its songs alone, if there are favourites enough for them too."""
        fond = self._fond
        repeated = np.flatnonzero(self._usable & (fond.plays_lately >= 2))
        mixes = self._special(MixKind.REPEAT, repeated[smallest(-fond.warmth[repeated], len(repeated))])
        if np.count_nonzero(fond.warmth) > 2 * _MOST_DAILY * SONGS:
            self._taken |= self._catalog.copies(id_ for mix in mixes if not mix.is_hidden for id_ in mix.song_ids)
        return mixes

    def _specials(self, on_repeat: list[Mix], rows: Ints, sureness: Floats) -> list[Mix]:
        fond = self._fond
        forgotten = np.flatnonzero(self._usable & fond.loved & (fond.days_unheard > _LONG_UNHEARD_DAYS))
        is_new = fond.untried[rows] & ~self._taken[rows] & self._has_taste
        promise = sureness / max(sureness.std(), 1e-6) + fond.merit[rows] + self._luck[rows]
        return [
            *on_repeat,
            *self._special(MixKind.REDISCOVER, self._drawn(forgotten, fond.warmth[forgotten])),
            *self._special(MixKind.UNHEARD, rows[is_new][np.argsort(-promise[is_new], kind="stable")]),
        ]

    def day(self) -> Day:
        catalog = self._catalog
        today = Day(day_number(self._library), int(catalog.suggestable.sum()))
        if self._usable.sum() < _FEWEST_SONGS * (2 - _MOST_KEPT):
            # Such as while the drive is unplugged. The names must still be there when it is back.
            return msgspec.structs.replace(today, mixes=self._yesterday.mixes)
        sides, known = self._sides([mix for mix in self._yesterday.mixes if mix.kind is MixKind.DAILY])
        rows, owners, sureness = self._candidates(sides)
        on_repeat = self._on_repeat()
        chosen = {}
        for place in range(len(sides)):
            own = (owners == place) & ~self._taken[rows]
            yesterday = known[place].song_ids if place in known else []
            if (
                len(picked := self._daily_rows(rows[own], sureness[own], yesterday) if own.any() else _NO_ROWS)
                >= _FEWEST_SONGS / 2
            ):
                chosen[place] = picked
                self._taken |= catalog.copies(catalog.ids[picked])
        unnamed = {place: np.union1d(sides[place], picked) for place, picked in chosen.items() if place not in known}
        known |= self._titled(unnamed, [*_TITLES.values(), *(mix.title for mix in known.values())])
        order = sorted(chosen, key=lambda place: (-self._fond.warmth[sides[place]].sum(), -len(sides[place])))
        daily = [
            msgspec.structs.replace(
                known[place], song_ids=self._flowing(chosen[place]), side=catalog.ids[sides[place]].tolist()
            )
            for place in order
        ]
        albums = [row for place in order for row in chosen[place][self._fond.days_unheard[chosen[place]] > 14][:3]]
        mixes = [*daily, *self._specials(on_repeat, rows, sureness)]
        mixes += _lapsed(self._yesterday.mixes, mixes)
        return msgspec.structs.replace(today, mixes=mixes, album_song_ids=catalog.ids[albums].tolist())


def is_due(library: Library) -> bool:
    """Each day, and during a first scan whenever the library has doubled, or has grown while there is no mix."""
    day = stored_day(library)
    if day.number != day_number(library):
        return True
    growth = 2 if any(mix.song_ids for mix in day.mixes) else 1
    return day.songs < _PLENTY and bool(library.catalog().suggestable.sum() > growth * day.songs)


def renew_mixes(library: Library) -> None:
    if is_due(library):
        today = _Maker(library, yesterday := stored_day(library)).day()
        with library.batch():
            if stored_day(library) == yesterday:  # or another process was first
                store_day(library, today)


def todays_mixes(library: Library) -> list[Mix]:
    renew_mixes(library)
    return shown_mixes(library)
